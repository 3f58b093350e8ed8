import { AudioLines, Bot, Merge, Play, ShieldCheck, Split, StickyNote, TriangleAlert, Wrench } from "lucide-react";
import type { AgentEdge, AgentNode, AgentNodeOf } from "../../../worker/agents/document.ts";
import { isJsonObject } from "../../../worker/graph/json.ts";
import { type Appearance, type EdgeStyle, type NodeStyle, stripBraces } from "../canvas/appearance.ts";
import { MODE_METADATA } from "./modes.ts";

export const MERGE_STRATEGIES = {
  auto: { label: "Combine", description: "Waits for every branch, and joins their outputs" },
  collect: { label: "Collect", description: "Waits for every branch, and lists their outputs" },
  first: { label: "First", description: "Goes on with the first branch to succeed" },
};

export function getCaseName({ id, label, condition }: NonNullable<AgentNodeOf<"switch">["cases"]>[number]): string {
  return label || stripBraces(condition) || id;
}

const nodes: { [Type in AgentNode["type"]]: NodeStyle<AgentNodeOf<Type>> } = {
  start: {
    title: "Start",
    icon: Play,
    tone: "success",
    getSummary({ inputs }) {
      const names = Object.keys(isJsonObject(inputs?.properties) ? inputs.properties : {});
      return names.length > 0 ? `Takes ${names.join(", ")}` : "A chat, a webhook, the API or a call begins a run here";
    },
  },
  agent: {
    title: "Agent",
    icon: Bot,
    tone: "accent",
    getSummary: ({ model, system }) => model && [model.split("/").at(-1), system].filter(Boolean).join(" · "),
    emptySummary: "Choose a model",
  },
  tool: {
    title: "Tool",
    icon: Wrench,
    tone: "info",
    getSummary: ({ tool, operation }) => tool && (operation ? `Calls ${operation} on ${tool}` : `Calls ${tool}`),
    emptySummary: "Choose a tool, or add one",
  },
  switch: {
    title: "Switch",
    icon: Split,
    tone: "warning",
    getSummary: ({ cases }) => cases?.map(getCaseName).join(" · "),
    emptySummary: "Add a case",
  },
  merge: {
    title: "Merge",
    icon: Merge,
    tone: "neutral",
    getSummary: ({ strategy = "auto" }) => MERGE_STRATEGIES[strategy].description,
  },
  note: {
    title: "Note",
    icon: StickyNote,
    tone: "warning",
    getSummary: ({ text }) => text,
    emptySummary: "Write something",
    noOutput: true,
  },
};

const edges: Record<AgentEdge["type"], EdgeStyle<AgentEdge>> = {
  parallel: { title: "Parallel", tone: "neutral", line: "solid", getSummary: () => undefined },
  conditional: {
    title: "Conditional",
    icon: Split,
    tone: "info",
    line: "solid",
    getSummary(edge, _, source) {
      const matchedCase = (source as AgentNodeOf<"switch"> | undefined)?.cases?.find(({ id }) => id === edge.case);
      return matchedCase ? getCaseName(matchedCase) : (edge.case ?? "No case yet");
    },
  },
  tool: {
    title: "Tool",
    icon: Wrench,
    tone: "accent",
    line: "dashed",
    getSummary: ({ mode = "sync" }) => (mode === "sync" ? "may call" : MODE_METADATA[mode].label.toLowerCase()),
  },
  error: { title: "Error", icon: TriangleAlert, tone: "danger", line: "dotted", getSummary: () => "on error" },
};

function getNodeTag(node: AgentNode): ReturnType<NonNullable<Appearance["getTag"]>> {
  if (node.type === "tool" && node.approval) return { icon: ShieldCheck, text: "Asks first" };
  return node.type === "agent" && node.voice ? { icon: AudioLines, text: "Voice" } : undefined;
}

export const agentAppearance: Appearance = { nodes, edges, getTag: getNodeTag };
