import type { VoiceDocument, VoiceEdge, VoiceNode } from "../document.ts";
import {
  buildHumanTransferGlobal,
  buildPriceObjectionGlobal,
  createElseEdge,
  createEquationEdge,
  createErrorEdge,
  SAMPLE_NUMBER,
  SPEAKING_STYLE,
} from "./builders.ts";

const TRIAGE_NODES: VoiceNode[] = [
  {
    id: "classify",
    type: "conversation",
    label: "What is it about?",
    firstMessage: "Thanks for calling Brightline Internet support. Is it about your connection, signing in, or a bill?",
    prompt:
      "Find out whether the call is about the connection, signing in, a bill or something else. Do not try to solve it yet.",
    reprompt: "Say connection or press 1, signing in or press 2, billing or press 3. For something else, press 4.",
  },
  {
    id: "describe",
    type: "conversation",
    label: "Describe the fault",
    firstMessage: "I'm sorry about that. What are you seeing, and when did it start?",
    prompt: "Get a short description of the connection fault. Do not suggest a fix yet.",
    reprompt: "In a sentence, what's happening with your connection?",
    require: ["issue"],
  },
  {
    id: "restart",
    type: "conversation",
    label: "Try a restart",
    firstMessage:
      "A restart fixes most of these. Please unplug your router for ten seconds, then plug it back in. Is it working now?",
    prompt:
      "The caller is restarting their router: unplug it for ten seconds, plug it in, and wait for a steady green light. Help with that, be patient, and ask whether the connection works now.",
    reprompt: "Take your time. Once the light is steady, is it working?",
    require: ["solved"],
  },
  {
    id: "reset_password",
    type: "conversation",
    label: "Reset the password",
    firstMessage:
      "On the sign-in page, choose Forgot password, and we'll email you a link to set a new one. Does that solve it for you?",
    prompt:
      "Help the caller use Forgot password on the sign-in page. The email can land in spam, and its link lasts an hour. Never ask for a password. Ask whether that solves it.",
    reprompt: "The email can take a minute, and may be in spam. Does that solve it?",
    require: ["solved"],
  },
  {
    id: "gather",
    type: "conversation",
    label: "Gather details",
    firstMessage: "I'll get you to the right team. In a sentence, what do you need help with?",
    prompt:
      "Get a one-sentence description of what the caller needs, for the team that will take over. Promise no refund or credit.",
    reprompt: "In a sentence, what do you need help with?",
    require: ["issue"],
  },
  {
    id: "resolved",
    type: "end",
    label: "Resolved",
    message: "I'm glad that's sorted. Thanks for calling Brightline. Goodbye.",
    outcome: "resolved",
  },
];

const TRANSFER_NODES: VoiceNode[] = [
  {
    id: "get_account",
    type: "collector",
    label: "Account number",
    variable: "account_number",
    firstMessage:
      "So that the team has your details ready, please say or type your account number. It's at the top of your bill.",
    reprompt: "Please say or type the digits of your account number.",
  },
  {
    id: "specialist",
    type: "transfer",
    label: "Transfer to a specialist",
    message: "I'm putting you through to a specialist now.",
    to: SAMPLE_NUMBER,
    mode: "warm",
    briefing:
      "A {{ category }} call.{% if account_number %} Account {{ account_number }}.{% endif %}{% if issue %} The caller says: {{ issue }}{% endif %}",
  },
  {
    id: "get_callback",
    type: "collector",
    label: "Callback number",
    variable: "callback_number",
    firstMessage: "I'm sorry, everyone is busy. What number should we call you back on?",
    reprompt: "Please say your phone number with its area code, or type it on your keypad.",
  },
  {
    id: "callback",
    type: "end",
    label: "Callback",
    message: "Thank you. A specialist will call you back, and you won't need to explain it again. Goodbye.",
    outcome: "callback",
  },
  {
    id: "unresolved",
    type: "end",
    label: "Unresolved",
    message: "I'm sorry, I couldn't get that down. Please call again a little later. Goodbye.",
    outcome: "unresolved",
  },
];

/** The triage categories. Each generates a prompt edge from the first question and a node that stores the category. */
const CATEGORIES = [
  {
    name: "connection",
    label: "Connection",
    condition: "The internet is down, slow or dropping",
    examples: [
      "connection",
      "internet is down",
      "wifi",
      "wi-fi",
      "internet",
      "router",
      "outage",
      "offline",
      "slow",
      "technical",
      "not working",
    ],
    next: "describe",
  },
  {
    name: "account",
    label: "Signing in",
    condition: "The caller cannot sign in",
    examples: [
      "signing in",
      "password",
      "locked out",
      "sign in",
      "log in",
      "login",
      "logging in",
      "can't log in",
      "can't sign in",
    ],
    next: "reset_password",
  },
  {
    name: "billing",
    label: "Billing",
    condition: "It is about a bill, a charge or a payment",
    examples: ["billing", "my bill", "refund", "bill", "invoice", "charge", "charged", "overcharged", "payment"],
    next: "gather",
  },
  {
    name: "general",
    label: "Something else",
    condition: "The caller has said what they need, and it is none of the others",
    examples: ["something else", "none of those", "cancel", "moving house", "other"],
    next: "gather",
  },
];

export function buildSupportTriageTemplate(): VoiceDocument {
  const person = buildHumanTransferGlobal("our support team");
  return {
    format: 1,
    kind: "voice",
    settings: {
      globalPrompt: `You are first-line support for Brightline Internet. You are patient, and use no jargon. ${SPEAKING_STYLE}`,
      // The caller is silent while their router restarts, so the silence timeout is longer.
      silence: { seconds: 30, reminders: 3 },
    },
    variables: [
      {
        name: "category",
        type: "string",
        description: "What the call is about",
        options: CATEGORIES.map(({ name }) => name),
      },
      { name: "issue", type: "string", description: "The caller's problem, in a sentence" },
      { name: "solved", type: "boolean", description: "Whether the suggested fix worked" },
      { name: "account_number", type: "digits", description: "The caller's account number" },
      { name: "callback_number", type: "phone", description: "A number to call back on" },
    ],
    start: "classify",
    nodes: [
      ...TRIAGE_NODES,
      ...CATEGORIES.map(
        ({ name, label }): VoiceNode => ({
          id: `is_${name}`,
          type: "set",
          label,
          assign: [{ variable: "category", value: name }],
        }),
      ),
      ...TRANSFER_NODES,
      buildPriceObjectionGlobal(
        "Support is always free. Plans start at forty dollars a month, and our billing team can check that you're on the cheapest one.",
      ),
      ...person.nodes,
    ],
    edges: [
      ...CATEGORIES.flatMap(({ name, next, ...choice }, index): VoiceEdge[] => [
        { from: "classify", to: `is_${name}`, type: "prompt", ...choice, digits: String(index + 1) },
        createElseEdge(`is_${name}`, next),
      ]),
      createElseEdge("describe", "restart"),
      createEquationEdge("restart", "{{solved}} is_true", "resolved", "Fixed"),
      createElseEdge("restart", "get_account", "Still broken"),
      createEquationEdge("reset_password", "{{solved}} is_true", "resolved", "Fixed"),
      createElseEdge("reset_password", "get_account", "Still locked out"),
      createElseEdge("gather", "get_account"),
      createElseEdge("get_account", "specialist"),
      createErrorEdge("get_account", "specialist", "No number"),
      createErrorEdge("specialist", "get_callback", "No answer"),
      createElseEdge("get_callback", "callback"),
      createErrorEdge("get_callback", "unresolved", "No number"),
      ...person.edges,
    ],
    notes: [
      {
        id: "make_it_yours",
        text: "Make it yours: put your business in the Global Prompt, your own categories and fixes on the canvas, and your number in both transfers. A callback is a call with the outcome callback; set an after-call workflow to open a ticket for it.",
      },
    ],
  };
}
