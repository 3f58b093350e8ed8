import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleAlert, LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";
import { useCan } from "../api/session.ts";
import { createWorkflowQuery } from "../api/workflows.ts";
import { Button, getButtonClasses } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Builder } from "./builder.tsx";
import { createEditorDefinitionQuery } from "./editor-definitions.ts";

export function BuilderPage({ workflowId }: { workflowId: string }): ReactElement {
  const { data: workflow, error, refetch } = useQuery(createWorkflowQuery(workflowId));
  const isReadOnly = !useCan("edit");
  const definitionQuery = useQuery({
    ...createEditorDefinitionQuery(workflow?.kind ?? "voice"),
    enabled: Boolean(workflow),
  });
  if (workflow && definitionQuery.data) {
    return (
      <Builder
        key={`${workflow.id} ${isReadOnly}`}
        definition={definitionQuery.data}
        workflow={workflow}
        isReadOnly={isReadOnly}
      />
    );
  }

  const errorMessage = definitionQuery.error
    ? "The builder did not load. Check the connection and reload the page."
    : error?.message;
  const actions = (
    <>
      <Link to="/" className={getButtonClasses()}>
        All workflows
      </Link>
      {error && <Button onClick={() => refetch()}>Try again</Button>}
    </>
  );
  return (
    <main className="grid h-dvh place-items-center">
      {errorMessage ? (
        <EmptyState icon={CircleAlert} title="This workflow did not open" action={actions}>
          {errorMessage}
        </EmptyState>
      ) : (
        <LoaderCircle role="img" aria-label="Opening the workflow" className="size-5 animate-spin text-muted" />
      )}
    </main>
  );
}
