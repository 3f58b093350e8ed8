import { expect, test } from "vitest";
import { checkDeprecations } from "../../../worker/voice/doctor/deprecations.ts";

const checkModel = (model: string, today: string, shutdownDates = {}) =>
  checkDeprecations(new Map([[model, ["Desk"]]]), new Map(Object.entries(shutdownDates)), Date.parse(today));

test("warns within 90 days of a model's shutdown date, and fails from that date", () => {
  expect(checkModel("openai/gpt-4o", "2026-10-01")).toEqual([]);
  expect(checkModel("openai/gpt-4o", "2027-01-03")).toMatchObject([
    { status: "warning", detail: "It stops on 2027-01-14, in 11 days. Use gpt-6-luna. Referenced by: Desk." },
  ]);
  expect(checkModel("openai/gpt-4o", "2027-01-14")).toMatchObject([{ status: "failed" }]);
  expect(checkModel("openai/gpt-5", "2027-01-03")).toMatchObject([{ status: "failed" }]);
});

test("applies a model's deprecation date to its dated snapshots only", () => {
  expect(checkModel("openrouter/openai/gpt-4o-2024-08-06", "2027-01-03")).toHaveLength(1);
  expect(checkModel("openai/gpt-realtime-2.1", "2027-05-30")).toEqual([]);
  expect(checkModel("custom/gpt-4o", "2027-01-03")).toEqual([]);
});

test("prefers the dates from OpenAI's model list to ANNOUNCED_SHUTDOWNS", () => {
  expect(checkModel("openai/gpt-4o", "2027-01-03", { "gpt-4o": "2028-01-01" })).toEqual([]);
  expect(checkModel("openai/gpt-new", "2027-01-03", { "gpt-new": "2027-01-04" })[0]?.detail).toContain("in a day");
});
