import type { VoiceEdge, VoiceNode } from "../document.ts";
import { RETURN } from "../return-target.ts";

/** A number in the North American fictional range, so an unedited template dials no real subscriber. */
export const SAMPLE_NUMBER = "+12025550100";

export const SPEAKING_STYLE =
  "This is a phone call. Answer in one or two short sentences, ask one question at a time, and never use lists or symbols. " +
  "If you do not know something, say so. Never invent a price, a date or a promise.";

export function createEquationEdge(from: string, condition: string, to: string, label: string): VoiceEdge {
  return { from, to, type: "equation", condition, label };
}

export function createElseEdge(from: string, to: string, label?: string): VoiceEdge {
  return { from, to, type: "else", ...(label && { label }) };
}

export function createErrorEdge(from: string, to: string, label: string): VoiceEdge {
  return { from, to, type: "error", label };
}

/**
 * Builds an urgent global that transfers the caller, and returns to the interrupted node if the transfer is unanswered.
 */
export function buildHumanTransferGlobal(team: string): { nodes: VoiceNode[]; edges: VoiceEdge[] } {
  const keywords = [
    ...["a person", "real person", "live person", "human", "operator", "representative", "receptionist", "an agent"],
    ...["speak to someone", "speak with someone", "talk to someone", "speak to somebody", "talk to somebody"],
  ];
  return {
    nodes: [
      {
        id: "person",
        type: "transfer",
        label: "Asks for a person",
        global: { type: "keywords", keywords, digits: "0", urgent: true },
        message: `Of course. I'll put you through to ${team}.`,
        to: SAMPLE_NUMBER,
      },
      {
        id: "nobody_free",
        type: "conversation",
        label: "Nobody is free",
        firstMessage: "I'm sorry, nobody is free right now, so let's carry on together.",
        wait: false,
      },
    ],
    edges: [createErrorEdge("person", "nobody_free", "No answer"), createElseEdge("nobody_free", RETURN)],
  };
}

/** Builds a global that responds to a price question or objection, and returns in the same turn. */
export function buildPriceObjectionGlobal(answer: string): VoiceNode {
  return {
    id: "pricing",
    type: "conversation",
    label: "Pricing objection",
    global: {
      type: "prompt",
      condition: "The caller asks the price, or objects to it",
      examples: ["how much", "too expensive", "price", "prices", "pricing", "cost", "expensive", "pricey", "discount"],
      cooldown: 2,
    },
    firstMessage: answer,
  };
}
