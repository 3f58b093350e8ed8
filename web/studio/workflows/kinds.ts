import { AudioLines, Bot } from "lucide-react";

export const KINDS = {
  voice: { label: "Voice", icon: AudioLines, tone: "accent", description: "A phone or web call, drawn as a graph." },
  agent: {
    label: "Agent",
    icon: Bot,
    tone: "info",
    description: "A task for AI agents and tools, run by API, by chat or after a call.",
  },
} as const;

export type Kind = keyof typeof KINDS;
