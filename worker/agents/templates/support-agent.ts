import type { AgentDocument } from "../document.ts";

export function buildSupportAgentDocument(model: string, backendUrl: string): AgentDocument {
  const id = { type: "string", description: "The order number, such as A1042" };
  return {
    format: 1,
    kind: "agent",
    tools: [
      {
        name: "find_order",
        type: "http",
        description: "Look up an order's items, total and delivery status",
        parameters: { type: "object", properties: { id }, required: ["id"] },
        request: { url: `${backendUrl}/orders/{{ args.id }}` },
      },
      {
        name: "refund_order",
        type: "http",
        description: "Refund an order in full",
        parameters: { type: "object", properties: { id, reason: { type: "string" } }, required: ["id", "reason"] },
        request: { url: `${backendUrl}/orders/{{ args.id }}/refund`, body: { reason: "{{ args.reason }}" } },
      },
    ],
    nodes: [
      { id: "start", type: "start", label: "Chat message", position: { x: 180, y: 0 } },
      {
        id: "support",
        type: "agent",
        label: "Support agent",
        model,
        system:
          "You help the customers of an online shop. Look an order up before you say anything about it. " +
          "Refund only when the customer asks and the order is late or damaged. Be brief.",
        memory: { id: "{{ start.chat_id }}", limit: { type: "messages", max: 40 } },
        position: { x: 180, y: 180 },
      },
      { id: "orders", type: "tool", label: "Find order", tool: "find_order", position: { x: 0, y: 380 } },
      {
        id: "refund",
        type: "tool",
        label: "Refund order",
        tool: "refund_order",
        approval: true,
        position: { x: 360, y: 380 },
      },
    ],
    edges: [
      { from: "start", to: "support", type: "parallel" },
      { from: "support", to: "orders", type: "tool" },
      { from: "support", to: "refund", type: "tool" },
    ],
  };
}
