import { expect, test } from "vitest";
import { getLocalTime } from "../../../worker/voice/values/clock.ts";
import { convertValue } from "../../../worker/voice/values/convert.ts";
import { spellValue, verbalizeValue } from "../../../worker/voice/values/verbalize.ts";

const locale = { today: "2027-03-09", timezone: "America/Los_Angeles", region: "US" };

test("getLocalTime returns the time zone's date, and formats the midnight hour as 00", () => {
  expect(getLocalTime(Date.parse("2027-03-10T03:00Z"), locale.timezone)).toEqual({
    date: "2027-03-09",
    time: "19:00",
    weekday: "Tuesday",
  });
  expect(getLocalTime(Date.parse("2027-03-10T00:05Z"), "UTC").time).toBe("00:05");
});

test.each<[any, any, any]>([
  [{ type: "integer" }, 0, 0],
  [{ type: "integer" }, "1,200", 1200],
  [{ type: "integer" }, 1.5, undefined],
  [{ type: "integer" }, "", undefined],
  [{ type: "number", max: 10 }, 11, undefined],
  [{ type: "number" }, true, undefined],
  [{ type: "boolean" }, false, false],
  [{ type: "string" }, null, undefined],
  [{ type: "string" }, 7, "7"],
  [{ type: "string", options: [{ label: "Pro", value: "Pro" }] }, "pro", "Pro"],
  [{ type: "string", options: [{ label: "Pro", value: "Pro" }] }, "max", undefined],
  [
    { type: "json", options: [{ label: "A", value: { a: 1, b: 2 } }] },
    { b: 2, a: 1 },
    { a: 1, b: 2 },
  ],
  [{ type: "json" }, "[1]", [1]],
  [{ type: "date" }, "2027-03-10T03:00:00Z", "2027-03-09"],
  [{ type: "date" }, "2027-02-30", undefined],
  [{ type: "date", min: "today" }, "2027-03-08", undefined],
  [{ type: "time" }, "2027-03-10T04:00:00+01:00", "19:00"],
  [{ type: "time" }, "2027-03-10T04:00", "04:00"],
  [{ type: "time" }, Date.parse("2027-03-10T03:00Z") / 1000, "19:00"],
  [{ type: "time" }, "3:30 PM", "15:30"],
  [{ type: "time", min: "22:00", max: "2:00" }, "1:00", "01:00"],
  [{ type: "email" }, " Jo@Example.com", "jo@example.com"],
  [{ type: "email" }, "jo@example", undefined],
  [{ type: "phone" }, "(415) 555-0123", "+14155550123"],
  [{ type: "phone" }, "555", undefined],
  [{ type: "digits" }, "00 7", "007"],
  [{ type: "digits", min: 4 }, "123", undefined],
])("convertValue with spec %j converts %j to %j", (variable, raw, value) => {
  expect(convertValue({ name: "it", ...variable }, raw, locale)).toEqual(value);
});

test.each<[any, any, any, string]>([
  ["date", "2027-03-12", {}, "Friday, March 12th"],
  ["date", "1984-06-03", { region: "GB" }, "the 3rd of June, 1984"],
  ["date", "2027-03-12", { language: "Spanish" }, "viernes, 12 de marzo"],
  ["time", "15:30", {}, "3:30 PM"],
  ["time", "15:30", { language: "de-DE" }, "15:30"],
  ["digits", "0012345", {}, "0 0 1, 2 3 4 5"],
  ["phone", "+14155550123", {}, "4 1 5, 5 5 5, 0 1 2 3"],
  ["phone", "+447700900123", {}, "plus 4 4, 7 7 0 0, 9 0 0, 1 2 3"],
  ["email", "jo.lee@example.com", {}, "jo dot lee at example dot com"],
])("verbalizeValue formats the %s %j with locale %j as %j", (type, value, localeOverrides, expectedText) => {
  expect(verbalizeValue(type, value, { ...locale, ...localeOverrides })).toBe(expectedText);
});

test("spellValue spells a name or email by character", () => {
  expect(spellValue("name", "Jo Lee")).toBe("J, O. L, E, E");
  expect(spellValue("email", "jo@x.io")).toBe("J, O, at, X, dot, I, O");
});
