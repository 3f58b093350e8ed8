import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { RunSummary, Trigger } from "../../../worker/agents/run/record.ts";
import { workflowsQuery } from "../api/workflows.ts";

export const TRIGGER_LABELS: Record<Trigger, string> = {
  chat: "Chat",
  api: "API",
  webhook: "Webhook",
  tool: "Tool call",
  "after-call": "After a call",
};

export function formatRunVersion({ version }: RunSummary): string {
  return version === null ? "Draft" : `Version ${version}`;
}

export function WorkflowName({ id }: { id: string }): ReactNode {
  const { data } = useQuery(workflowsQuery);
  return data && (data.find((workflow) => workflow.id === id)?.name ?? "Deleted workflow");
}
