import type { MockIntent } from "../../../mocks/llm/intents.ts";

/** A caller turn. Without `to` there is no transition. Without `line` the reply is the destination node's message. */
export type Step = [words: string, intent: MockIntent, reply?: { to?: string; line?: string }];

/**
 * The weekday to book. Excludes today, tomorrow and Sunday, so that the demo calendar's responses are deterministic.
 */
const DAY = [2, 3, 4].includes(new Date().getUTCDay()) ? "Monday" : "Thursday";

const YES: MockIntent = { confirms: true, values: { has_budget: true, solved: true, confirmed: true } };
const NO: MockIntent = { confirms: false, values: { has_budget: false, solved: false, confirmed: false } };
const PRICE: MockIntent = { matches: "asks the price" };

const createValuesIntent = (extractedValues: MockIntent["values"]): MockIntent => ({ values: extractedValues });
const createReadBackReply = (value: string) => ({ line: `I have ${value}. Is that right?` });
const offerReply = {
  to: "offer",
  line: "I'm sorry, that time isn't free. On [that day I have 1 PM, 1:30 PM or 2:30 PM]. Which would you like?",
};
const createConfirmReply = (name: string) => ({
  to: "confirm",
  line: `That's [${DAY} the ninth at 3 PM], for ${name}. Shall I book it?`,
});
const bookedReply = {
  to: "booked",
  line: `You're booked for [${DAY} the ninth at 3 PM]. Your reference is [4 1 7 2]. See you then. Goodbye.`,
};

/** Three calls per template. 70% of turns cause a transition. */
export const TEMPLATE_CALLS: [template: string, steps: Step[]][] = [
  [
    "lead-qualification",
    [
      [
        "we keep double booking our night shifts",
        createValuesIntent({ need: "Double-booked night shifts" }),
        { to: "ask_team" },
      ],
      ["forty two", createValuesIntent({ team_size: 42 }), { to: "ask_timeline" }],
      ["this month", createValuesIntent({ timeline: "this month" }), { to: "ask_budget" }],
      ["yes", YES, { to: "get_name" }],
      ["Maria Lopez", createValuesIntent({ caller_name: "Maria Lopez" }), { to: "get_email" }],
      [
        "maria at example dot com",
        createValuesIntent({ email: "maria@example.com" }),
        createReadBackReply("[maria at example dot com]"),
      ],
      ["yes that's right", YES, { to: "qualified" }],
    ],
  ],
  [
    "appointment-booking",
    [
      [`${DAY} at three`, createValuesIntent({ day: DAY, time: "15:00" }), { to: "get_name" }],
      ["John Carter", createValuesIntent({ caller_name: "John Carter" }), createReadBackReply("John Carter")],
      ["yes", YES, createConfirmReply("John Carter")],
      ["yes please", YES, bookedReply],
    ],
  ],
  [
    "support-triage",
    [
      ["nothing has loaded since last night", { matches: "internet is down" }, { to: "describe" }],
      [
        "the light went red after the storm",
        createValuesIntent({ issue: "Red light since the storm" }),
        { to: "restart" },
      ],
      ["which of the cables do you mean", {}],
      ["yes it is", YES, { to: "resolved" }],
    ],
  ],
  [
    "lead-qualification",
    [
      ["our rota takes me all weekend", createValuesIntent({ need: "The rota takes too long" }), { to: "ask_team" }],
      ["should I count the part timers", {}],
      ["I suppose we would be a dozen in all", createValuesIntent({ team_size: 12 }), { to: "ask_timeline" }],
      ["later", createValuesIntent({ timeline: "later" }), { to: "ask_budget" }],
      ["no", NO, { to: "get_name" }],
      ["my name is Peter Novak", createValuesIntent({ caller_name: "Peter Novak" }), { to: "get_email" }],
      [
        "peter at example dot org",
        createValuesIntent({ email: "peter@example.org" }),
        createReadBackReply("[peter at example dot org]"),
      ],
      ["correct", YES, { to: "nurture" }],
    ],
  ],
  [
    "appointment-booking",
    [
      ["do you see new patients", {}],
      [`${DAY} at two`, createValuesIntent({ day: DAY, time: "14:00" }), offerReply],
      ["the first one", createValuesIntent({ slot: "1" }), { to: "get_name" }],
      ["Alice Wong", createValuesIntent({ caller_name: "Alice Wong" }), createReadBackReply("Alice Wong")],
      ["that's right", YES, createConfirmReply("Alice Wong")],
      ["that would suit me very nicely", YES, bookedReply],
    ],
  ],
  [
    "support-triage",
    [
      ["signing in", { matches: "cannot sign in" }, { to: "reset_password" }],
      ["how long will the email take", {}],
      ["no", NO, { to: "get_account" }],
      ["four one seven two nine", createValuesIntent({ account_number: "41729" }), createReadBackReply("[4 1 7 2 9]")],
    ],
  ],
  [
    "lead-qualification",
    [
      ["we want staff to swap shifts themselves", createValuesIntent({ need: "Shift swaps" }), { to: "ask_team" }],
      ["how much is it", PRICE],
      ["three", createValuesIntent({ team_size: 3 }), { to: "self_serve" }],
    ],
  ],
  [
    "appointment-booking",
    [
      [
        `could I pop in after school on ${DAY} say at four`,
        createValuesIntent({ day: DAY, time: "16:00" }),
        { to: "get_name" },
      ],
      ["it's David Brown", createValuesIntent({ caller_name: "David Brown" }), createReadBackReply("David Brown")],
      ["yes it is", YES, createConfirmReply("David Brown")],
      ["yes", YES, bookedReply],
    ],
  ],
  [
    "support-triage",
    [
      ["billing", { matches: "about a bill" }, { to: "gather" }],
      [
        "you took the money twice in March",
        createValuesIntent({ issue: "Charged twice in March" }),
        { to: "get_account" },
      ],
      [
        "eight eight three oh five",
        createValuesIntent({ account_number: "88305" }),
        createReadBackReply("[8 8 3 0 5]"),
      ],
    ],
  ],
];
