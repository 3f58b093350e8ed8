import type { VoiceDocument } from "../document.ts";
import { createElseEdge, SPEAKING_STYLE } from "./builders.ts";

export function buildBlankTemplate(): VoiceDocument {
  return {
    format: 1,
    kind: "voice",
    settings: { globalPrompt: `You answer the phone for a business. ${SPEAKING_STYLE}` },
    start: "greeting",
    nodes: [
      {
        id: "greeting",
        type: "conversation",
        label: "Greeting",
        firstMessage: "Hello, thanks for calling. How can I help?",
        prompt: "Find out why the caller is calling.",
      },
      { id: "goodbye", type: "end", label: "Goodbye", message: "Thanks for calling. Goodbye." },
    ],
    edges: [createElseEdge("greeting", "goodbye")],
  };
}
