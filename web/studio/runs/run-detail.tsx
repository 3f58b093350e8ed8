import { type ReactElement, useMemo } from "react";
import type { AgentDocument } from "../../../worker/agents/document.ts";
import { isJsonObject, type Json } from "../../../worker/graph/json.ts";
import { Payload } from "../call-log/payload.tsx";
import { Notice } from "../ui/notice.tsx";
import { ApprovalCard } from "./approval-card.tsx";
import { ExecutionTree } from "./execution-tree.tsx";
import { createNodeNameLookup } from "./node-names.ts";
import type { RunReport } from "./queries.ts";

/** Returns an agent's `data` or `text` without its metadata. The execution tree shows the full output. */
function extractAgentResult(output: Json): Json {
  return isJsonObject(output) && "iterations" in output ? (output.data ?? output.text ?? output) : output;
}

export function RunDetail({
  run,
  tree,
  document,
  selectedNodeId,
}: RunReport & { document: AgentDocument; selectedNodeId?: string }): ReactElement {
  const getNodeName = useMemo(() => createNodeNameLookup(document), [document]);
  return (
    <div className="grid grid-cols-1 gap-4 p-4">
      {run.error && <Notice tone="danger">{run.error}</Notice>}
      {run.approvals.map((approval) => (
        <ApprovalCard key={approval.id} runId={run.id} approval={approval} />
      ))}
      {run.status === "completed" && (
        <div className="rounded-lg border bg-ground p-2.5 text-xs wrap-anywhere">
          <Payload title="Result" value={extractAgentResult(run.output)} />
        </div>
      )}
      <div>
        <h2 className="mb-1 font-semibold">Execution tree</h2>
        <ExecutionTree runId={run.id} tree={tree} getNodeName={getNodeName} selectedNodeId={selectedNodeId} />
      </div>
    </div>
  );
}
