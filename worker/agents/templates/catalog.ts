import type { AgentDocument } from "../document.ts";
import { buildAfterCallSummaryDocument } from "./after-call-summary.ts";
import { buildParallelResearchDocument } from "./parallel-research.ts";
import { buildSupportAgentDocument } from "./support-agent.ts";

export interface AgentTemplate {
  id: string;
  name: string;
  description: string;
  document: AgentDocument;
}

const MODEL = "openai/gpt-6-luna";

/** Builds the agent templates. Their tools call the demo backend at `origin`, so they run without configuration. */
export function buildAgentTemplates(origin: string): AgentTemplate[] {
  const backendUrl = `${origin}/api/demo`;
  return [
    {
      id: "support-agent",
      name: "Support agent",
      description: "Looks up orders in a chat, and asks a person before it refunds one.",
      document: buildSupportAgentDocument(MODEL, backendUrl),
    },
    {
      id: "parallel-research",
      name: "Parallel research",
      description: "Two agents study a question at the same time, and a third weighs what they found.",
      document: buildParallelResearchDocument(MODEL),
    },
    {
      id: "after-call-summary",
      name: "After-call summary",
      description: "Summarises a finished call and sends the summary to a webhook.",
      document: buildAfterCallSummaryDocument(MODEL, backendUrl),
    },
    {
      id: "blank-agent",
      name: "Blank agent",
      description: "One agent that remembers its chat.",
      document: buildBlankAgentDocument(MODEL),
    },
  ];
}

function buildBlankAgentDocument(model: string): AgentDocument {
  return {
    format: 1,
    kind: "agent",
    nodes: [
      { id: "start", type: "start", label: "Start", position: { x: 0, y: 0 } },
      {
        id: "agent",
        type: "agent",
        label: "Agent",
        model,
        memory: { id: "{{ start.chat_id }}" },
        position: { x: 0, y: 180 },
      },
    ],
    edges: [{ from: "start", to: "agent", type: "parallel" }],
  };
}
