import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import type { CallSummary } from "../../../worker/api/schemas/call-list.ts";
import { describeExecutedVersion } from "../call-log/names.ts";
import { OutcomeBadge } from "../call-log/outcome-badge.tsx";
import { formatDuration, formatMs, formatTimestamp } from "../ui/format.ts";
import { type Column, ROW_LINK_CLASSES, Table } from "../ui/table.tsx";
import { CHANNELS } from "./channels.ts";
import { DeleteCall } from "./delete-call.tsx";

function Caller({ channel, from, to, preview }: CallSummary): ReactElement {
  const { icon: Icon, label } = CHANNELS[channel];
  return (
    <div className="grid">
      <span className="flex min-w-0 items-center gap-1.5">
        <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
        <span className="truncate">{from ? `${from} → ${to}` : label}</span>
      </span>
      <span className="truncate text-xs text-muted">{preview || "Said nothing"}</span>
    </div>
  );
}

const COLUMNS: Column<CallSummary>[] = [
  {
    title: "Started",
    cell: ({ id, startedAt }) => (
      <Link to="/calls/$callId" params={{ callId: id }} className={`font-medium ${ROW_LINK_CLASSES}`}>
        {formatTimestamp(startedAt)}
      </Link>
    ),
  },
  { title: "Caller", className: "w-1/3 max-w-0 min-w-40", cell: Caller },
  {
    title: "Workflow",
    className: "w-1/4 max-w-0 min-w-36",
    cell: (call) => (
      <div className="grid">
        <span className="truncate">{call.workflowName ?? "Deleted workflow"}</span>
        <span className="text-xs text-muted">{describeExecutedVersion(call)}</span>
      </div>
    ),
  },
  { title: "Outcome", cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
  { title: "Duration", className: "text-right tabular-nums", cell: ({ durationMs }) => formatDuration(durationMs) },
  { title: "Reply time", className: "text-right tabular-nums", cell: ({ replyMs }) => formatMs(replyMs) },
  { title: "Actions", untitled: true, className: "w-0", cell: ({ id }) => <DeleteCall callId={id} /> },
];

export function CallTable({ calls }: { calls: CallSummary[] }): ReactElement {
  return <Table label="Calls" columns={COLUMNS} rows={calls} getRowKey={({ id }) => id} />;
}
