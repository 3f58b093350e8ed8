import { useQuery } from "@tanstack/react-query";
import { Plus, SearchX, Workflow } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { WorkflowSummary } from "../../../worker/api/schemas/workflow.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { useCan } from "../api/session.ts";
import { workflowsQuery } from "../api/workflows.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Page } from "../ui/page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { Select } from "../ui/select.tsx";
import { ImportWorkflow } from "./import-workflow.tsx";
import { KINDS } from "./kinds.ts";
import { TemplateGallery } from "./template-gallery.tsx";
import { WorkflowTable } from "./workflow-table.tsx";

const KIND_OPTIONS = [
  { value: "", label: "Both kinds" },
  ...Object.entries(KINDS).map(([value, { label }]) => ({ value, label })),
];

function WorkflowList({ workflows }: { workflows: WorkflowSummary[] }): ReactElement {
  const [search, setSearch] = useState("");
  const [kind, setKind] = useState("");
  const searchTerm = search.trim().toLowerCase();
  const filteredWorkflows = workflows.filter(
    (workflow) => workflow.name.toLowerCase().includes(searchTerm) && (!kind || workflow.kind === kind),
  );
  return (
    <>
      <div className="flex gap-2">
        <SearchBox label="Search workflows" value={search} onChange={setSearch} />
        <Select aria-label="Kind" className="max-w-36" value={kind} onChange={setKind} options={KIND_OPTIONS} />
      </div>
      {filteredWorkflows.length > 0 ? (
        <WorkflowTable workflows={filteredWorkflows} />
      ) : (
        <EmptyState icon={SearchX} title="No workflow matches">
          Try another name, or both kinds.
        </EmptyState>
      )}
    </>
  );
}

function Welcome(): ReactElement {
  if (!useCan("edit")) {
    return (
      <EmptyState icon={Workflow} title="No workflows yet">
        They appear here once an editor has made one.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="rounded-xl bg-accent-soft px-5 py-4">
        <h2 className="text-base font-semibold">Make your first workflow</h2>
        <p className="mt-0.5 text-muted">
          Pick a template, try it in a test call, then publish it. Or drop an exported workflow anywhere on this page.
        </p>
      </div>
      <TemplateGallery />
    </>
  );
}

export function WorkflowsPage(): ReactElement {
  const [isCreating, setIsCreating] = useState(false);
  const actions = (
    <PermissionGate to="edit">
      <ImportWorkflow />
      <Button variant="primary" icon={Plus} onClick={() => setIsCreating(true)}>
        New workflow
      </Button>
    </PermissionGate>
  );
  return (
    <Page title="Workflows" description="Draw what happens on a call, or what your agents do." actions={actions}>
      <QueryBoundary query={useQuery(workflowsQuery)}>
        {(workflows) => (workflows.length ? <WorkflowList workflows={workflows} /> : <Welcome />)}
      </QueryBoundary>
      {isCreating && (
        <Dialog size="xl" title="New workflow" onClose={() => setIsCreating(false)}>
          <TemplateGallery />
        </Dialog>
      )}
    </Page>
  );
}
