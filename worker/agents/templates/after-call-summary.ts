import type { AgentDocument } from "../document.ts";

export function buildAfterCallSummaryDocument(model: string, backendUrl: string): AgentDocument {
  return {
    format: 1,
    kind: "agent",
    tools: [
      {
        name: "send_summary",
        type: "http",
        description: "Send a call's summary to your webhook",
        request: {
          url: `${backendUrl}/summaries`,
          body: {
            callId: "{{ start.id }}",
            outcome: "{{ start.outcome }}",
            variables: "{{ start.variables }}",
            summary: "{{ summarize.data.summary }}",
            needsFollowUp: "{{ summarize.data.needsFollowUp }}",
          },
        },
      },
    ],
    nodes: [
      { id: "start", type: "start", label: "Call ended", position: { x: 0, y: 0 } },
      {
        id: "summarize",
        type: "agent",
        label: "Summarise",
        model,
        system: "Summarise the phone call in two sentences, and say whether a person should follow it up.",
        message:
          "Outcome: {{ start.outcome }}\n\n{% for line in start.transcript %}{{ line.role }}: {{ line.text }}\n{% endfor %}",
        output: {
          type: "object",
          properties: { summary: { type: "string" }, needsFollowUp: { type: "boolean" } },
          required: ["summary", "needsFollowUp"],
          additionalProperties: false,
        },
        position: { x: 0, y: 180 },
      },
      { id: "send", type: "tool", label: "Send to webhook", tool: "send_summary", position: { x: 0, y: 380 } },
    ],
    edges: [
      { from: "start", to: "summarize", type: "parallel" },
      { from: "summarize", to: "send", type: "parallel" },
    ],
  };
}
