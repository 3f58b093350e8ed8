import type { Mode } from "../../../worker/agents/document.ts";

/** The label and description of each delegation mode. */
export const MODE_METADATA: Record<Mode, { label: string; description: string }> = {
  sync: { label: "Ask and wait", description: "The other agent's answer is the tool's result." },
  async_inject: {
    label: "In the background",
    description: "This agent carries on, and reads the answer when it comes.",
  },
  async_bidir: { label: "Two-way background", description: "Both carry on, and can message each other at any time." },
  fire_forget: { label: "Fire and forget", description: "The other agent runs to its end, and nothing comes back." },
  handoff: { label: "Hand off", description: "The other agent takes over this conversation and its later messages." },
};
