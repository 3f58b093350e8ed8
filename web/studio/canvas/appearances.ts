import { CircleHelp } from "lucide-react";
import { agentAppearance } from "../agents/appearance.ts";
import type { Appearance, EdgeStyle, NodeStyle } from "./appearance.ts";
import { voiceAppearance } from "./voice-appearance.ts";

const APPEARANCES: Readonly<Record<string, Appearance>> = { voice: voiceAppearance, agent: agentAppearance };

export function getAppearance(kind: string): Appearance {
  return APPEARANCES[kind] ?? { nodes: {}, edges: {} };
}

export function getNodeStyle(appearance: Appearance, type: string): NodeStyle {
  return appearance.nodes[type] ?? { title: type, icon: CircleHelp, tone: "neutral", getSummary: () => type };
}

export function getEdgeStyle(appearance: Appearance, type: string): EdgeStyle {
  return appearance.edges[type] ?? { title: type, tone: "neutral", line: "solid", getSummary: () => type };
}
