import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import type { WorkflowSummary } from "../../../worker/api/schemas/workflow.ts";
import { Badge } from "../ui/badge.tsx";
import { formatCount, formatTimestamp } from "../ui/format.ts";
import { type Column, ROW_LINK_CLASSES, Table } from "../ui/table.tsx";
import { KindIcon } from "./kind-icon.tsx";
import { KINDS } from "./kinds.ts";
import { WorkflowMenu } from "./workflow-menu.tsx";

function Status({ enabled, publishedVersion }: WorkflowSummary): ReactElement {
  if (enabled)
    return (
      <Badge dot tone="success">
        Live · version {publishedVersion}
      </Badge>
    );
  return <Badge dot>{publishedVersion ? "Disabled" : "Draft"}</Badge>;
}

const COLUMNS: Column<WorkflowSummary>[] = [
  {
    title: "Name",
    className: "w-1/2 max-w-0 min-w-56",
    cell: ({ id, name, kind, nodeCount }) => (
      <div className="flex items-center gap-3 py-1">
        <KindIcon kind={kind} />
        <div className="grid">
          <Link
            to="/workflows/$workflowId"
            params={{ workflowId: id }}
            className={`truncate font-medium ${ROW_LINK_CLASSES}`}
          >
            {name}
          </Link>
          <span className="text-xs text-muted">
            {KINDS[kind].label} · {formatCount(nodeCount, "node")}
          </span>
        </div>
      </div>
    ),
  },
  { title: "Status", cell: Status },
  { title: "Owner", className: "max-w-40 truncate text-muted", cell: ({ owner }) => owner?.name },
  { title: "Edited", className: "text-muted", cell: ({ updatedAt }) => formatTimestamp(updatedAt) },
  { title: "Actions", untitled: true, className: "w-0", cell: (workflow) => <WorkflowMenu workflow={workflow} /> },
];

export function WorkflowTable({ workflows }: { workflows: WorkflowSummary[] }): ReactElement {
  return <Table label="Workflows" columns={COLUMNS} rows={workflows} getRowKey={({ id }) => id} />;
}
