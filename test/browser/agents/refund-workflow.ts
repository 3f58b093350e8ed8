import type { App } from "../../support/app.ts";

/** Publishes a single-agent workflow with a refund tool that requires approval. Returns the workflow ID. */
export async function publishRefundWorkflow(app: App, model: string, url: string): Promise<string> {
  const parameters = { type: "object", properties: { order: { type: "string" } } };
  const draft = {
    format: 1,
    kind: "agent",
    tools: [{ name: "refund", type: "http", parameters, request: { url } }],
    nodes: [
      { id: "start", type: "start", label: "Start" },
      { id: "desk", type: "agent", label: "Front desk", model, system: "private-prompt" },
      { id: "refund", type: "tool", label: "Refund", tool: "refund", approval: true },
    ],
    edges: [
      { from: "start", to: "desk", type: "parallel" },
      { from: "desk", to: "refund", type: "tool" },
    ],
  };
  const { id } = await app.ok("POST", "/workflows", { name: "Refunds", draft });
  await app.ok("POST", `/workflows/${id}/publish`, {});
  return id;
}
