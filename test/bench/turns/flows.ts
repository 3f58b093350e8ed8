import type { VoiceDocument, VoiceNode } from "../../../worker/voice/document.ts";
import type { Variable } from "../../../worker/voice/variable.ts";
import type { Workload } from "../latency/workloads/workload.ts";
import type { Clip } from "./dataset.ts";

export const NEXT_LINE = "Thanks for that answer. Let me look it up for you.";
export const DISCLOSURE = [
  "Please listen closely.",
  "This call may be recorded for training and quality purposes.",
  "A fee of five dollars applies to each transfer that you make by phone.",
  "The fee is charged to your account on the next business day.",
  "Do you agree?",
].join(" ");

const GLOBAL_PROMPT =
  "You answer the phone for Harper Valley Bank. Be brief and exact, and ask one question at a time. Never invent a balance, a date or a fee.";

const VARIABLES: Record<string, Variable> = {
  open: { name: "reason", type: "string" },
  phone: { name: "phone_number", type: "phone" },
  address: { name: "address", type: "address" },
  amount: { name: "amount", type: "number" },
  time: { name: "time", type: "time" },
  day: { name: "day", type: "date" },
  account: { name: "account", type: "string", options: ["checking", "savings"] },
  closing: { name: "needs_more_help", type: "boolean" },
};

export function getVariable(kind: string): Variable {
  return Object.hasOwn(VARIABLES, kind) ? VARIABLES[kind]! : { name: "answer", type: "string" };
}

/** A question, its required variable, and whether an LLM generates the next line. */
export interface Flow {
  question: string;
  variable: Variable;
  isGenerated?: boolean;
}

export const DISCLOSURE_FLOW: Flow = { question: DISCLOSURE, variable: { name: "agrees", type: "boolean" } };

/** Returns one flow for each distinct question and kind, and the index of each clip's flow. */
export function buildFlows(clips: Clip[], isGenerated = false) {
  const groups = [...Map.groupBy(clips, ({ kind, question }) => `${kind} ${question}`).values()];
  return {
    flows: groups.map(([clip]): Flow => ({ question: clip!.question, variable: getVariable(clip!.kind), isGenerated })),
    getFlowIndex: (clip: Clip) => groups.findIndex((group) => group.includes(clip)),
  };
}

/** Builds a workload whose scenario at `index` calls `flows[index]`. */
export function buildWorkload(name: string, flows: Flow[]): Workload {
  return {
    name,
    buildDocuments: () => Object.fromEntries(flows.map((flow, index) => [`flow${index}`, buildDocument(flow)])),
    scenarios: flows.map(({ question }, index) => ({ flow: `flow${index}`, greeting: question, turns: [] })),
    pastCalls: [],
  };
}

function buildDocument({ question, variable, isGenerated }: Flow): VoiceDocument {
  const { name } = variable;
  const nodes: VoiceNode[] = [
    { id: "ask", type: "conversation", firstMessage: question, prompt: `Obtain the ${name}.`, require: [name] },
    {
      id: "next",
      type: "conversation",
      prompt: `Acknowledge the ${name}, and offer to look it up.`,
      ...(!isGenerated && { firstMessage: NEXT_LINE }),
    },
    { id: "goodbye", type: "end", message: "Goodbye." },
  ];
  return {
    format: 1,
    kind: "voice",
    settings: { globalPrompt: GLOBAL_PROMPT },
    variables: [variable],
    start: "ask",
    nodes,
    edges: [
      { from: "ask", to: "next", type: "else" },
      { from: "next", to: "goodbye", type: "prompt", condition: "The caller says goodbye" },
    ],
  };
}
