import { createOptions, testExtraction } from "./helpers.ts";

testExtraction(
  { name: "cabin", type: "string", options: createOptions("Economy", "Premium Economy", "First Class") },
  {},
  [
    ["economy please", "Economy"],
    ["PREMIUM ECONOMY", "Premium Economy"],
    ["premium", "Premium Economy"],
    ["first class", "First Class"],
    ["the second one", "Premium Economy"],
    ["the last one", "First Class"],
    ["number one", "Economy"],
    ["two", "Premium Economy"],
    ["not economy", null],
    ["economy or first class", null],
    ["economy, no, first class", "First Class"],
    ["the fifth one", null],
    ["I don't want economy, I want first class", "First Class"],
    ["wait a second", null],
    ["no economy", null],
    ["it's my first time", null],
  ],
);

testExtraction(
  {
    name: "slot",
    type: "json",
    options: ["Tuesday 9:00", "Tuesday 15:00", "Friday 15:00", "Friday 4:30 PM"].map((label, id) => ({
      label,
      value: { id },
    })),
  },
  {},
  [
    ["the nine o'clock", { id: 0 }],
    ["the three o'clock", null],
    ["Friday at three", { id: 2 }],
    ["half past four", { id: 3 }],
    ["Friday", null],
    ["the third one", { id: 2 }],
    ["3 pm on Tuesday", { id: 1 }],
    ["Monday at nine", null],
    ["at eleven", null],
    ["four thirty", { id: 3 }],
    ["option two", { id: 1 }],
    ["9 pm", null],
    ["the morning one", { id: 0 }],
    ["the afternoon one", null],
  ],
);

testExtraction({ name: "day", type: "date", options: createOptions("2027-03-10", "2027-03-12") }, {}, [
  ["tomorrow", "2027-03-10"],
  ["the twelfth", "2027-03-12"],
  ["the second one", "2027-03-12"],
  ["the second", "2027-03-12"],
  ["Friday", "2027-03-12"],
]);

testExtraction({ name: "at", type: "time", options: createOptions("15:00", "09:30") }, {}, [
  ["the earliest", "09:30"],
  ["the later one", "15:00"],
]);

testExtraction(
  { name: "size", type: "integer", options: [2, 4, 6].map((value) => ({ label: String(value), value })) },
  {},
  [
    ["four", 4],
    ["2", 2],
    ["three", null],
  ],
);

testExtraction(
  { name: "plan", type: "string", options: createOptions("Básico", "Pro") },
  { locale: { language: "Spanish" } },
  [
    ["el basico por favor", "Básico"],
    ["the second one", null],
  ],
);
