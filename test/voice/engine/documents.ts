import { type VoiceDocument, voiceDocumentSchema } from "../../../worker/voice/document.ts";

/** Builds a document whose start is the first node. */
export const buildVoiceDocument = (
  variables: object[],
  nodes: any[],
  edges: object[],
  overrides: object = {},
): VoiceDocument =>
  voiceDocumentSchema.parse({ format: 1, kind: "voice", variables, start: nodes[0].id, nodes, edges, ...overrides });

export const buildVariable = (name: string, type: string, overrides?: object) => ({ name, type, ...overrides });
export const buildQuestionNode = (id: string, overrides?: object) => ({
  id,
  type: "conversation",
  firstMessage: `${id}?`,
  ...overrides,
});
export const buildPromptNode = (id: string, overrides?: object) => ({
  id,
  type: "conversation",
  prompt: `Do ${id}.`,
  ...overrides,
});
export const buildCollectorNode = (id: string, name: string, overrides?: object) => ({
  ...buildQuestionNode(id),
  type: "collector",
  variable: name,
  ...overrides,
});
export const buildSetNode = (id: string, values: object, overrides?: object) => ({
  id,
  type: "set",
  assign: Object.entries(values).map(([name, value]) => ({ variable: name, value })),
  ...overrides,
});
export const buildConditionNode = (id: string, overrides?: object) => ({ id, type: "condition", ...overrides });
export const buildRequestNode = (id: string, overrides?: object) => ({
  id,
  type: "request",
  request: { url: "https://api.example/x" },
  ...overrides,
});
export const buildTransferNode = (id: string, overrides?: object) => ({
  id,
  type: "transfer",
  to: "+12025550100",
  ...overrides,
});
export const buildEndNode = (id: string, message = `${id}.`, overrides?: object) => ({
  id,
  type: "end",
  message,
  outcome: id,
  ...overrides,
});

export const buildEquationEdge = (from: string, condition: string, to: string) => ({
  from,
  to,
  type: "equation",
  condition,
});
/** A prompt edge whose id and only example are its destination's id. */
export const buildPromptEdge = (from: string, to: string, overrides?: object) => ({
  id: to,
  from,
  to,
  type: "prompt",
  condition: `About ${to}`,
  examples: [to],
  ...overrides,
});
export const buildKeywordGlobal = (word: string, overrides?: object) => ({
  global: { type: "keywords", keywords: [word], ...overrides },
});
