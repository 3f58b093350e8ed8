import { afterAll, expect, test } from "vitest";
import { startApp } from "../support/app.ts";

const app = await startApp();
afterAll(() => app.stop());

const dateVariable = { name: "day", type: "date" };

test("POST /read resolves dates using today and region", async () => {
  const extractValue = (text: string) =>
    app.ok("POST", "/read", { variable: dateVariable, text, today: "2027-03-09", region: "GB" });
  expect(await extractValue("3/4 please")).toEqual({ value: "2027-04-03", complete: true });
  expect(await extractValue("tomorrow, is there parking?")).toEqual({ value: "2027-03-10", complete: false });
  expect(await extractValue("not Monday")).toEqual({ value: null, complete: false });
});

test("matches an option by its rendered label", async () => {
  const options = [{ at: "09:00" }, { at: "15:00" }];
  const variable = { name: "constructor", type: "json", options, label: "{{ option.at }}" };
  expect((await app.ok("POST", "/read", { variable, text: "the three o'clock" })).value).toEqual({ at: "15:00" });
  expect((await app.ok("POST", "/read", { variable, text: "hello" })).value).toBeNull();
});

test("accepts a variable without a name", async () => {
  expect((await app.ok("POST", "/read", { variable: { type: "integer" }, text: "five" })).value).toBe(5);
});

test.each([
  ["today", { variable: dateVariable, text: "Friday", today: "2027-02-30" }],
  ["text", { variable: dateVariable, text: "a".repeat(4001) }],
  ["options", { variable: { ...dateVariable, options: "{{ days }}" }, text: "Friday" }],
  ["label", { variable: { ...dateVariable, options: [1], label: "{{ option" }, text: "Friday" }],
])("rejects an invalid %s and names the field", async (field, body) => {
  const { status, body: responseBody } = await app.send("POST", "/read", body);
  expect(status).toBe(400);
  expect(JSON.stringify(responseBody.error)).toContain(field);
});
