import { expect, test } from "vitest";
import { readPath } from "../../worker/graph/path.ts";

const value = { slots: [{ time: "9:00" }, { time: "10:00" }], "odd key": { "a.b": 0 }, "x-id": false };

test.each([
  ["slots[0].time", "9:00"],
  ["$.slots.1.time", "10:00"],
  ["slots[-1].time", "10:00"],
  ["slots.length", 2],
  ['odd key["a.b"]', 0],
  ["x-id", false],
  ["$", value],
  ["", value],
])("resolves the path %j", (path, expected) => expect(readPath(value, path)).toEqual(expected));

test.each(["slots[5].time", "constructor", "slots.map", "slots[0].__proto__", "slots[", "slots..time"])(
  "returns undefined for the path %j",
  (path) => {
    expect(readPath(value, path)).toBeUndefined();
  },
);
