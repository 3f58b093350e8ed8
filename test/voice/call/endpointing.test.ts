import { describe, expect, test } from "vitest";
import {
  type EndpointingInput,
  getEndpointingDelay,
  mayBeComplete,
} from "../../../worker/voice/call/input/endpointing.ts";
import type { DecisionRequest, Locale, VariableSpec } from "../../../worker/voice/director/types.ts";
import { ENDPOINTING_REASONS, type EndpointingReason } from "../../../worker/voice/endpointing-reasons.ts";
import { createSeededRandom } from "../../mocks/latency.ts";

type NodeInput = Omit<EndpointingInput, "text">;
/** The expected delay and reason for a set of transcripts separated by `|`. */
type Expectation = [delayMs: number, reason: EndpointingReason, transcripts: string];

function buildNode(
  question: string,
  variables: VariableSpec[],
  overrides: Partial<DecisionRequest> = {},
  locale: Partial<Locale> = {},
): NodeInput {
  const defaults = { today: "2027-03-09", timezone: "UTC", region: "US" };
  const request: DecisionRequest = {
    scope: "turn",
    nodeId: "ask",
    locale: { ...defaults, ...locale },
    variables,
    edges: [],
    globals: [],
    ...overrides,
  };
  return { question, request };
}

const buildOptions = (...labels: string[]): VariableSpec["options"] => labels.map((label) => ({ label, value: label }));
const PHONE: VariableSpec = { name: "phone", type: "phone" };
const ADDRESS: VariableSpec = { name: "address", type: "address" };
const DAY: VariableSpec = { name: "day", type: "date" };
const TIME: VariableSpec = { name: "time", type: "time", min: "08:00", max: "18:00" };
const EDGES = [
  { id: "orders", condition: "Orders", examples: ["order", "signing in"] },
  { id: "returns", condition: "Returns", examples: ["order return"] },
];
const GLOBALS = [{ id: "price", condition: "Asks the price", examples: ["too expensive"] }];

const NODES = {
  phone: buildNode("What's your phone number?", [PHONE], { globals: GLOBALS }),
  britishPhone: buildNode("What's your phone number?", [PHONE], {}, { region: "GB" }),
  phoneReadBack: buildNode("I have 2 0 2 5 5 5 0 1 4 7. Is that right?", [PHONE], { readBack: "+12025550147" }),
  boundedCode: buildNode("What's your member number?", [{ name: "member", type: "digits", min: 6, max: 8 }]),
  describedCode: buildNode("What's the six-digit code?", [{ name: "code", type: "digits" }]),
  address: buildNode("What's your address?", [ADDRESS]),
  britishAddress: buildNode("What's your address?", [ADDRESS], {}, { region: "GB" }),
  email: buildNode("What's your email?", [{ name: "email", type: "email" }]),
  name: buildNode("Who am I speaking with?", [{ name: "caller_name", type: "name" }]),
  birthDate: buildNode("What's your date of birth?", [{ name: "dob", type: "date" }]),
  day: buildNode("Which day?", [DAY]),
  time: buildNode("What time?", [{ name: "time", type: "time" }]),
  dayAndTime: buildNode("What day and time?", [DAY, TIME]),
  dayAndOptionalTime: { ...buildNode("When can you come?", [DAY, TIME]), requiredVariables: ["day"] },
  count: buildNode("How many guests?", [{ name: "guests", type: "integer", min: 1, max: 40 }]),
  amount: buildNode("How much is it?", [{ name: "amount", type: "number" }]),
  plan: buildNode("Which plan?", [
    { name: "plan", type: "string", options: buildOptions("Gold", "Gold Plus", "Basic") },
  ]),
  consent: buildNode("Do you agree?", [{ name: "consent", type: "boolean" }]),
  closing: buildNode("Do you need anything else?", [{ name: "more", type: "boolean" }]),
  menu: buildNode("Is it an order, a return or signing in?", [], { edges: EDGES }),
  open: buildNode("How can I help?", [{ name: "issue", type: "string" }]),
  statement: buildNode("Your parcel left this morning.", []),
  germanCode: buildNode("Ihre PIN?", [{ name: "pin", type: "digits", min: 4, max: 4 }], {}, { language: "de" }),
  spanishOption: buildNode(
    "¿Qué cuenta?",
    [{ name: "cuenta", type: "string", options: buildOptions("ahorros", "corriente") }],
    {},
    { language: "es" },
  ),
} satisfies Record<string, NodeInput>;
type NodeName = keyof typeof NODES;

const EXPECTATIONS: Record<NodeName, Expectation[]> = {
  phone: [
    [
      200,
      "complete-value",
      "two oh two five five five oh one four seven|It's (202) 555-0147.|1 202 555 0147|+44 7700 900123",
    ],
    [3000, "partial-value", "It's 202-555.|202?|two oh two double|+44 7700|can you call me on 202 555|202 555 no 556"],
    [850, "value-may-continue", "1 202 555 014|two oh two five five five twelve forty"],
    [3000, "unfinished-phrase", "My number is.|you can reach me at"],
    [3000, "lead-in", "my phone number|sure"],
    [3000, "hold-request", "hold on|let me look it up"],
    [500, "free-speech", "operator|I don't know|why do you need that|202 555, I forget the rest, I'm not sure"],
    [600, "matched-example", "too expensive"],
  ],
  britishPhone: [
    [200, "complete-value", "07911 123456|020 7946 0958"],
    [3000, "partial-value", "07911|07911 12345"],
  ],
  phoneReadBack: [
    [200, "yes-no", "yes|That's right.|mm-hmm|yes it is"],
    [850, "correction-expected", "no|that's wrong"],
    [3000, "partial-value", "no it's two oh two"],
    [200, "complete-value", "No, it's 202-555-0148."],
    [850, "value-may-continue", "no the last digit is eight"],
  ],
  boundedCode: [
    [3000, "partial-value", "4471"],
    [1500, "value-may-continue", "447190"],
    [200, "complete-value", "4471 9023"],
  ],
  describedCode: [
    [3000, "partial-value", "90 21 4"],
    [200, "complete-value", "nine zero two one four four"],
  ],
  address: [
    [
      3000,
      "partial-value",
      "18|10450 Birch Lane|18 Birch Lane, Dayton, Ohio.|18 Birch Lane, Dayton 454|PO Box 45402|18 Birch Lane where the old mill stood",
    ],
    [
      200,
      "complete-value",
      "18 Birch Lane, Dayton, Ohio 45402.|eighteen birch lane dayton zip code is four five four oh two",
    ],
    [500, "free-speech", "18 Birch Lane, Dayton, I don't know the zip|18 Birch Lane, that's it"],
  ],
  britishAddress: [
    [3000, "partial-value", "7 Mill Road, Leeds LS1"],
    [200, "complete-value", "7 Mill Road, Leeds LS1 4AB"],
  ],
  email: [
    [3000, "partial-value", "dana dot|d a n|dana at example|dana at example dot"],
    [850, "value-may-continue", "dana at example dot co"],
    [200, "complete-value", "dana at example dot com|Dana@example.co.uk."],
  ],
  name: [
    [350, "complete-value", "Dana Whitfield|Hi, my name is Dana Whitfield."],
    [850, "value-may-continue", "Dana"],
    [3000, "partial-value", "Dana Reyes, that's R E"],
    [500, "complete-value", "Dana Reyes, R E Y E S"],
  ],
  birthDate: [
    [3000, "partial-value", "April|April ninth"],
    [1500, "value-may-continue", "April ninth nineteen"],
    [850, "value-may-continue", "April ninth nineteen seventy"],
    [200, "complete-value", "April ninth nineteen seventy six|4/9/1976"],
  ],
  day: [
    [200, "complete-value", "Friday|tomorrow please|April 9th."],
    [850, "value-may-continue", "the ninth|April twenty"],
    [1500, "partial-value", "next week"],
  ],
  time: [
    [200, "complete-value", "9:20 a.m.|six in the evening|noon"],
    [850, "value-may-continue", "nine|nine twenty"],
    [1500, "missing-variable", "Friday"],
  ],
  dayAndTime: [
    [1500, "missing-variable", "Friday|at 2 p.m."],
    [350, "complete-value", "Friday at two"],
  ],
  dayAndOptionalTime: [[200, "complete-value", "Friday"]],
  count: [
    [200, "complete-value", "six|twenty six|forty|twenty people"],
    [850, "value-may-continue", "twenty|30"],
  ],
  amount: [
    [200, "complete-value", "$60.|sixty dollars|sixty dollars and ten cents"],
    [850, "value-may-continue", "sixty|sixty four|two hundred"],
    [3000, "unfinished-phrase", "two hundred and"],
    [3000, "lead-in", "the amount on the invoice"],
  ],
  plan: [
    [200, "complete-value", "basic|Gold Plus.|the last one"],
    [850, "value-may-continue", "gold"],
    [500, "value-may-continue", "the basic"],
  ],
  consent: [
    [200, "yes-no", "Yes.|I do|please do|I think so|no I don't"],
    [350, "yes-no", "no"],
    [3000, "unfinished-phrase", "yes but|Yes, if.|no I mean"],
    [1500, "hesitation", "yes, um"],
    [500, "free-speech", "Yes,"],
  ],
  closing: [
    [200, "yes-no", "no that's everything I needed|no thanks"],
    [600, "yes-no", "no"],
    [1500, "lead-in", "yes|one more thing"],
    [3000, "unfinished-phrase", "no that will be"],
  ],
  menu: [
    [200, "matched-example", "signing in|order return"],
    [850, "value-may-continue", "order"],
  ],
  open: [
    [1500, "empty", "|..."],
    [3000, "hesitation", "um|my parcel, uh"],
    [
      3000,
      "introduction",
      "Hello.|Hi, my name is Dana.|good morning this is dana reyes from acme|hi sam my name is will best",
    ],
    [3000, "unfinished-phrase", "I'm calling about|my router is|I would like|I'd like to|could you"],
    [500, "free-speech", "my parcel never came|I can't log in|tell me what my balance is|this is ridiculous"],
    [500, "free-speech", "Hi, I'm Dana and I need a refund."],
    [850, "free-speech", "Hi, my name is Dana. My parcel never came."],
  ],
  statement: [[500, "free-speech", "okay|thanks|when will it arrive"]],
  germanCode: [
    [3000, "partial-value", "Die ist 47"],
    [200, "complete-value", "Die ist 4711"],
    [3000, "hesitation", "ähm"],
  ],
  spanishOption: [
    [200, "complete-value", "Ahorros."],
    [500, "free-speech", "quiero hablar con alguien"],
  ],
};

describe.each(Object.keys(NODES) as NodeName[])("getEndpointingDelay at the %s node", (nodeName) => {
  const rows = EXPECTATIONS[nodeName].flatMap(([delayMs, reason, transcripts]) =>
    transcripts.split("|").map((text) => ({ text, delayMs, reason })),
  );

  test.each(rows)("waits $delayMs ms after $text", ({ text, delayMs, reason }) => {
    const completeness = delayMs < 500 ? "complete" : delayMs < 1500 ? "undetermined" : "incomplete";
    expect(getEndpointingDelay({ ...NODES[nodeName], text }, {})).toEqual({ completeness, reason, delayMs });
  });
});

test.each([
  [0.95, 350],
  [0.5, 500],
  [0.1, 1500],
])(
  "an endOfTurnConfidence of %d yields a delay of %d ms in a language other than English",
  (endOfTurnConfidence, delayMs) => {
    const input = { ...NODES.spanishOption, text: "quiero hablar con alguien", endOfTurnConfidence };
    expect(getEndpointingDelay(input, {}).delayMs).toBe(delayMs);
  },
);

test("evaluates the completeness of a 4,000-character transcript from its suffix", () => {
  const preamble = "it stopped working again last week ".repeat(114);
  expect(getEndpointingDelay({ ...NODES.open, text: `${preamble} and` }, {}).reason).toBe("unfinished-phrase");
  expect(getEndpointingDelay({ ...NODES.phone, text: `${preamble} 202 555` }, {}).reason).toBe("partial-value");
});

test.each<[NodeName, string, boolean]>([
  ["phone", "", false],
  ["phone", "my number is", false],
  ["phone", "202 555 0", false],
  ["phone", "202 555 01", true],
  ["phone", "why do you need", true],
  ["address", "my address is", false],
  ["address", "18 Birch Lane, Dayton", false],
  ["address", "18 Birch Lane, Dayton four five four", true],
  ["email", "dana dot reyes", false],
  ["email", "dana at example", true],
  ["open", "hi my name is Dana", false],
  ["open", "hi my name is Dana I need a", true],
  ["name", "my name is", true],
  ["consent", "", true],
])("mayBeComplete at the %s node for %j is %s", (nodeName, text, expected) => {
  expect(mayBeComplete({ ...NODES[nodeName], text })).toBe(expected);
});

describe("for random transcripts", () => {
  const vocabulary = Object.values(EXPECTATIONS).flatMap((rows) => rows.flatMap(([, , text]) => text.split(/[| ]/)));

  function generateInputs(seed: number): EndpointingInput[] {
    const random = createSeededRandom(seed);
    const pickOne = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
    return Array.from({ length: 600 }, (_, index) => ({
      ...pickOne(Object.values(NODES)),
      text: Array.from({ length: index % 9 }, () => pickOne(vocabulary)).join(" "),
    }));
  }

  test("delayMs is between endOfTurnTimeoutMs and the larger of it and maxDelayMs", () => {
    const random = createSeededRandom(1);
    for (const input of generateInputs(2)) {
      const endOfTurnTimeoutMs = random() < 0.3 ? undefined : Math.round(random() * 4000);
      const maxDelayMs = random() < 0.3 ? undefined : Math.round(random() * 5000);
      const { delayMs, reason } = getEndpointingDelay(input, { endOfTurnTimeoutMs, maxDelayMs });
      expect(delayMs, input.text).toBeGreaterThanOrEqual(endOfTurnTimeoutMs ?? 0);
      expect(delayMs, input.text).toBeLessThanOrEqual(Math.max(endOfTurnTimeoutMs ?? 0, maxDelayMs ?? 3000));
      expect(ENDPOINTING_REASONS).toContain(reason);
    }
  });

  test("mayBeComplete is true unless the transcript is incomplete", () => {
    for (const input of generateInputs(3).filter((candidate) => !mayBeComplete(candidate))) {
      expect(getEndpointingDelay(input, {}).completeness, `${input.question} ${input.text}`).toBe("incomplete");
    }
  });

  test("endOfTurnConfidence has no effect in English", () => {
    for (const input of generateInputs(4).filter(({ request }) => request.locale.language === undefined)) {
      const expected = getEndpointingDelay(input, {});
      for (const endOfTurnConfidence of [0, 1]) {
        expect(getEndpointingDelay({ ...input, endOfTurnConfidence }, {}), input.text).toEqual(expected);
      }
    }
  });

  test("never classifies a transcript that ends in an English conjunction or hesitation as complete", () => {
    for (const input of generateInputs(5).filter(({ request }) => request.locale.language === undefined)) {
      for (const text of [`${input.text} but`, `${input.text} um`]) {
        expect(getEndpointingDelay({ ...input, text }, {}).completeness, text).not.toBe("complete");
      }
    }
  });
});
