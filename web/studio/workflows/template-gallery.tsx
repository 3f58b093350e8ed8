import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { Template } from "../../../worker/api/schemas/workflow.ts";
import { templatesQuery } from "../api/workflows.ts";
import { formatCount } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { KindIcon } from "./kind-icon.tsx";
import { KINDS, type Kind } from "./kinds.ts";
import { useCreateWorkflow } from "./use-create-workflow.ts";

function isBlank({ id }: Template): boolean {
  return id.includes("blank");
}

function TemplateCard({ template, onPick }: { template: Template; onPick?(): void }): ReactElement {
  const { name, description, document } = template;
  return (
    <button
      type="button"
      disabled={!onPick}
      onClick={onPick}
      className="card flex flex-col gap-1 p-3.5 text-left hover:border-accent disabled:opacity-60"
    >
      <span className="mb-1.5 flex items-center justify-between">
        {isBlank(template) ? (
          <span className="grid size-8 place-items-center rounded-lg border border-dashed border-line-strong text-muted">
            <Plus aria-hidden className="size-4" />
          </span>
        ) : (
          <>
            <KindIcon kind={document.kind} />
            <span aria-hidden className="text-xs text-muted">
              {formatCount(document.nodes.length, "node")}
            </span>
          </>
        )}
      </span>
      <span className="font-semibold">{name}</span>
      <span className="text-xs text-muted">{description}</span>
    </button>
  );
}

/** Lists the templates. Selecting one creates a workflow from it and opens the builder. */
export function TemplateGallery(): ReactElement {
  const createMutation = useCreateWorkflow();
  const selectTemplate = (template: Template): void =>
    createMutation.mutate({ name: isBlank(template) ? "Untitled workflow" : template.name, draft: template.document });
  return (
    <QueryBoundary query={useQuery(templatesQuery)}>
      {(templates) => (
        <div className="grid gap-6">
          {[...Map.groupBy(templates, ({ document }): Kind => document.kind)].map(([kind, kindTemplates]) => (
            <section key={kind} aria-label={`${KINDS[kind].label} templates`}>
              <h2 className="font-semibold">{KINDS[kind].label} workflows</h2>
              <p className="text-muted">{KINDS[kind].description}</p>
              <div className="mt-3 grid gap-3 sm:grid-cols-2 lg:grid-cols-4">
                {kindTemplates
                  .toSorted((first, second) => Number(isBlank(second)) - Number(isBlank(first)))
                  .map((template) => (
                    <TemplateCard
                      key={template.id}
                      template={template}
                      onPick={createMutation.isPending ? undefined : () => selectTemplate(template)}
                    />
                  ))}
              </div>
            </section>
          ))}
        </div>
      )}
    </QueryBoundary>
  );
}
