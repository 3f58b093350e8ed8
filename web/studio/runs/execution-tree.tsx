import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import type { NodeRunRecord } from "../../../worker/agents/run/record.ts";
import { agentAppearance } from "../agents/appearance.ts";
import { MODE_METADATA } from "../agents/modes.ts";
import { Payload } from "../call-log/payload.tsx";
import { getNodeStyle } from "../canvas/appearances.ts";
import { NodeIcon } from "../canvas/node-icon.tsx";
import { formatCount, formatMs } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import type { NodeNameLookup } from "./node-names.ts";
import { createNodeRunQuery } from "./queries.ts";
import { StateBadge } from "./state-badge.tsx";

interface TreeProps {
  runId: string;
  tree: NodeRunRecord[];
  getNodeName: NodeNameLookup;
  /** The node whose runs are expanded and scrolled into view. */
  selectedNodeId?: string;
}

/** Renders node runs as a tree, nested by `parentId`. */
export function ExecutionTree({ runId, tree, getNodeName, selectedNodeId }: TreeProps): ReactElement {
  const children = Map.groupBy(tree, ({ parentId }) => parentId);
  const renderChildRows = (parentId: string | null): ReactElement[] | undefined =>
    children.get(parentId)?.map((nodeRun) => (
      <li key={nodeRun.id}>
        <Row
          runId={runId}
          nodeRun={nodeRun}
          name={getNodeName(nodeRun.nodeId)}
          isSelected={nodeRun.nodeId === selectedNodeId}
        />
        {children.has(nodeRun.id) && <ul className="ml-4.5 border-l pl-1.5">{renderChildRows(nodeRun.id)}</ul>}
      </li>
    ));
  return (
    <ul aria-label="Execution tree" className="-mx-2">
      {renderChildRows(null)}
    </ul>
  );
}

function Row(props: { runId: string; nodeRun: NodeRunRecord; name: string; isSelected: boolean }): ReactElement {
  const { runId, nodeRun, name, isSelected } = props;
  const { type, state, usage, durationMs } = nodeRun;
  const [isOpen, setIsOpen] = useState(state === "failed");
  const rowRef = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isSelected) return;
    setIsOpen(true);
    rowRef.current?.scrollIntoView({ block: "start" });
  }, [isSelected]);
  const metrics = [
    usage.totalTokens > 0 && formatCount(usage.totalTokens, "token"),
    durationMs !== null && state !== "skipped" && formatMs(durationMs),
  ];
  return (
    <>
      <button
        ref={rowRef}
        type="button"
        aria-expanded={isOpen}
        className="group flex h-9 w-full items-center gap-2 rounded-lg px-2 text-left -outline-offset-2 hover:bg-ground"
        onClick={() => setIsOpen(!isOpen)}
      >
        <NodeIcon nodeStyle={getNodeStyle(agentAppearance, type)} />
        <span className="min-w-0 flex-1 truncate font-medium">{name}</span>
        {state !== "completed" && <StateBadge state={state} />}
        <span className="shrink-0 text-xs text-muted tabular-nums">{metrics.filter(Boolean).join(" · ")}</span>
        <ChevronRight
          aria-hidden
          className="size-3.5 shrink-0 text-muted transition-transform group-aria-expanded:rotate-90"
        />
      </button>
      {isOpen && (
        <div className="mx-2 mb-2 grid grid-cols-1 gap-3 rounded-lg border bg-ground p-2.5 text-xs wrap-anywhere">
          {nodeRun.omitted ? <FetchedValues runId={runId} id={nodeRun.id} /> : <Values nodeRun={nodeRun} />}
        </div>
      )}
    </>
  );
}

/** Fetches the values that the tree response omits for large runs. */
function FetchedValues({ runId, id }: { runId: string; id: string }): ReactElement {
  return (
    <QueryBoundary query={useQuery(createNodeRunQuery(runId, id))}>
      {(nodeRun) => <Values nodeRun={nodeRun} />}
    </QueryBoundary>
  );
}

function Values({ nodeRun }: { nodeRun: NodeRunRecord }): ReactElement {
  const { type, state, mode, input, output, error, usage } = nodeRun;
  if (state === "skipped") return <p className="text-muted">No edge to this node was taken.</p>;
  const tokens = `${usage.inputTokens.toLocaleString()} in (${usage.cachedTokens.toLocaleString()} cached), ${usage.outputTokens.toLocaleString()} out`;
  return (
    <>
      {error && <p className="text-danger">{error}</p>}
      {type === "agent" && mode && <Payload title="Mode" value={MODE_METADATA[mode].label} />}
      {nodeRun.case && <Payload title="Case" value={nodeRun.case} />}
      <Payload title="Input" value={input} />
      {output !== null && <Payload title="Output" value={output} />}
      {usage.totalTokens > 0 && <Payload title="Tokens" value={tokens} />}
    </>
  );
}
