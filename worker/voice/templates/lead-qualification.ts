import type { VoiceDocument, VoiceNode } from "../document.ts";
import {
  buildHumanTransferGlobal,
  buildPriceObjectionGlobal,
  createElseEdge,
  createEquationEdge,
  createErrorEdge,
  SPEAKING_STYLE,
} from "./builders.ts";

const QUESTION_NODES: VoiceNode[] = [
  {
    id: "ask_need",
    type: "conversation",
    label: "What they need",
    firstMessage: "Thanks for calling Northwind Scheduling. What are you hoping we can help with?",
    prompt: "Find out, in the caller's own words, what problem they want to solve. Do not pitch yet.",
    reprompt: "In a sentence, what are you hoping we can help with?",
    require: ["need"],
  },
  {
    id: "ask_team",
    type: "conversation",
    label: "Team size",
    firstMessage: "Thanks. About how many people would be using it?",
    prompt: "Find out how many people would use the product. A rough number is fine.",
    reprompt: "Roughly how many people would be using it?",
    require: ["team_size"],
  },
  {
    id: "ask_timeline",
    type: "collector",
    label: "Timeline",
    firstMessage: "And when would you like to start: this month, this quarter, or later?",
    prompt: "Find out whether they want to start this month, this quarter or later.",
    reprompt: "Would you like to start this month, this quarter, or later?",
    variable: "timeline",
    maxAttempts: 2,
  },
  {
    id: "ask_budget",
    type: "collector",
    label: "Budget",
    firstMessage: "Do you already have a budget set aside for this?",
    prompt: "Find out whether a budget is set aside. A yes or a no is enough; do not ask for an amount.",
    reprompt: "A yes or a no is fine. Is there a budget set aside?",
    variable: "has_budget",
    maxAttempts: 2,
  },
  {
    id: "get_name",
    type: "collector",
    label: "Name",
    variable: "caller_name",
    firstMessage: "Great. May I have your name?",
    reprompt: "Could you tell me your name, please?",
    confirm: false,
  },
  {
    id: "get_email",
    type: "collector",
    label: "Email",
    variable: "email",
    firstMessage: "And what's the best email address for you?",
    reprompt: "Could you give me your email address? For example, sam at example dot com.",
  },
];

const END_NODES: VoiceNode[] = [
  {
    id: "qualified",
    type: "end",
    label: "Qualified",
    message:
      "Thank you. It sounds like a good fit, so a specialist will email you within one business day to set up a demo. Goodbye.",
    outcome: "qualified",
  },
  {
    id: "nurture",
    type: "end",
    label: "Not yet",
    message: "Thank you. We'll email you a short guide, and check in closer to the time. Goodbye.",
    outcome: "nurture",
  },
  {
    id: "self_serve",
    type: "end",
    label: "Self-serve",
    message:
      "For a team of that size our free plan is the best fit, and you can start it on our website today. Thanks for calling.",
    outcome: "self-serve",
  },
  {
    id: "no_contact",
    type: "end",
    label: "No contact details",
    message: "I'm sorry, I couldn't get that down. You can book a demo on our website at any time. Thanks for calling.",
    outcome: "no-contact",
  },
];

export function buildLeadQualificationTemplate(): VoiceDocument {
  const person = buildHumanTransferGlobal("our sales team");
  return {
    format: 1,
    kind: "voice",
    settings: {
      globalPrompt: `You take sales calls for Northwind Scheduling, which makes shift-planning software. It is free for up to four people, then twelve dollars a person each month. You are warm and never pushy. ${SPEAKING_STYLE}`,
    },
    variables: [
      { name: "need", type: "string", description: "What the caller wants to solve, in a sentence" },
      { name: "team_size", type: "integer", description: "How many people would use the product", min: 1 },
      {
        name: "timeline",
        type: "string",
        description: "When they would start",
        options: ["this month", "this quarter", "later"],
      },
      { name: "has_budget", type: "boolean", description: "Whether a budget is set aside" },
      { name: "caller_name", type: "name", description: "The caller's name" },
      { name: "email", type: "email", description: "The caller's email address" },
    ],
    start: "ask_need",
    nodes: [
      ...QUESTION_NODES,
      { id: "score", type: "condition", label: "Qualify" },
      ...END_NODES,
      buildPriceObjectionGlobal(
        "It's free for up to four people, then twelve dollars a person each month, with no contract and a thirty-day trial.",
      ),
      ...person.nodes,
    ],
    edges: [
      createElseEdge("ask_need", "ask_team"),
      createEquationEdge("ask_team", "{{team_size}} >= 5", "ask_timeline", "Five or more"),
      createElseEdge("ask_team", "self_serve", "Small team"),
      createElseEdge("ask_timeline", "ask_budget"),
      createErrorEdge("ask_timeline", "ask_budget", "Cannot say"),
      createElseEdge("ask_budget", "get_name"),
      createErrorEdge("ask_budget", "get_name", "Cannot say"),
      createElseEdge("get_name", "get_email"),
      createErrorEdge("get_name", "get_email", "No name"),
      createElseEdge("get_email", "score"),
      createErrorEdge("get_email", "no_contact", "No email"),
      createEquationEdge(
        "score",
        'not ({{timeline}} == "later") and ({{has_budget}} is_true or {{team_size}} >= 50)',
        "qualified",
        "Ready to buy",
      ),
      createElseEdge("score", "nurture", "Not yet"),
      ...person.edges,
    ],
    notes: [
      {
        id: "make_it_yours",
        text: "Make it yours: put your business in the Global Prompt, your prices in Pricing objection and your number in Asks for a person. Each lead is in its call's record; set an after-call workflow to send it to your CRM.",
      },
    ],
  };
}
