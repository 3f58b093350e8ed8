import {
  Braces,
  Equal,
  Globe,
  MessageSquare,
  PhoneForwarded,
  PhoneOff,
  Sparkles,
  Split,
  TextCursorInput,
  TriangleAlert,
  Webhook,
} from "lucide-react";
import type { Global, NodeOf, VoiceEdge, VoiceNode } from "../../../worker/voice/document.ts";
import { RETURN } from "../../../worker/voice/return-target.ts";
import { type Appearance, type EdgeStyle, type NodeStyle, stripBraces } from "./appearance.ts";

const nodes: { [Type in VoiceNode["type"]]: NodeStyle<NodeOf<Type>> } = {
  conversation: {
    title: "Conversation",
    icon: MessageSquare,
    tone: "accent",
    getSummary: (node) => quoteText(node.firstMessage) ?? node.prompt,
    emptySummary: "Add a first message or a prompt",
  },
  collector: {
    title: "Collector",
    icon: TextCursorInput,
    tone: "success",
    getSummary: (node) => quoteText(node.firstMessage) ?? (node.variable && `Asks for ${node.variable}`),
    emptySummary: "Choose what to ask for",
  },
  condition: {
    title: "Condition",
    icon: Split,
    tone: "warning",
    getSummary: () => "Takes the first edge that applies",
  },
  set: {
    title: "Set",
    icon: Braces,
    tone: "neutral",
    getSummary: (node) =>
      node.assign
        ?.map(({ variable, value }) =>
          value === null
            ? `clear ${variable}`
            : `${variable} = ${typeof value === "string" ? value : JSON.stringify(value)}`,
        )
        .join(", "),
    emptySummary: "Choose a variable to set",
  },
  request: {
    title: "Request",
    icon: Webhook,
    tone: "info",
    getSummary: ({ placeholder, tool, request }) => {
      if (placeholder) return `Cannot run here: ${placeholder}`;
      if (tool) return `Calls ${tool}`;
      const method = request?.method ?? (request?.body === undefined ? "GET" : "POST");
      return request?.url && `${method.toUpperCase()} ${request.url.replace(/^https?:\/\//, "")}`;
    },
    emptySummary: "Add a URL or choose a tool",
  },
  transfer: {
    title: "Transfer",
    icon: PhoneForwarded,
    tone: "warning",
    getSummary: (node) => node.to && `${node.mode === "warm" ? "Warm" : "Cold"} transfer to ${node.to}`,
    emptySummary: "Add a number to call",
  },
  end: {
    title: "End",
    icon: PhoneOff,
    tone: "danger",
    getSummary: (node) => quoteText(node.message) ?? (node.prompt || "Hangs up"),
    noOutput: true,
  },
};

/** Edge styles, in routing evaluation order. */
const edges: Record<VoiceEdge["type"], EdgeStyle<VoiceEdge>> = {
  equation: {
    title: "Equation",
    icon: Equal,
    tone: "info",
    line: "solid",
    getSummary: (edge) => stripBraces(edge.condition) || "No condition yet",
  },
  prompt: {
    title: "Prompt",
    icon: Sparkles,
    tone: "accent",
    line: "dashed",
    getSummary: (edge) =>
      edge.condition || edge.examples?.[0] || (edge.digits ? `Press ${edge.digits}` : "No condition yet"),
  },
  else: {
    title: "Else",
    tone: "neutral",
    line: "solid",
    getSummary: (_, siblings) =>
      siblings.some(({ type }) => type === "prompt" || type === "equation") ? "else" : undefined,
  },
  error: { title: "Error", icon: TriangleAlert, tone: "danger", line: "dotted", getSummary: () => "on error" },
};

export const voiceAppearance: Appearance = {
  nodes,
  edges,
  terminals: new Map([[RETURN, "Return"]]),
  getTag: ({ global }: VoiceNode) =>
    global && { icon: Globe, text: ["Global", formatTrigger(global)].filter(Boolean).join(": ") },
};

function formatTrigger(global: Global): string | undefined {
  return global.type === "keywords" ? global.keywords?.join(", ") : stripBraces(global.condition);
}

function quoteText(text: string | undefined): string | undefined {
  return text ? `“${text}”` : undefined;
}
