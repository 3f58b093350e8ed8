import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { Workflow } from "../../../worker/api/schemas/workflow.ts";
import { settingsQuery } from "../api/settings.ts";
import { CopyField } from "../ui/copy-field.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { useLiveVariables } from "../workflows/use-live-variables.ts";

/**
 * Builds the widget's `<script>` tag. No escaping is required: `variables` are identifiers and their values are empty.
 */
function buildScriptTag(widgetUrl: string, workflowId: string, variables: string[]): string {
  const attributes = [`src="${widgetUrl}"`, `data-workflow="${workflowId}"`];
  const emptyValues = Object.fromEntries(variables.map((name) => [name, ""]));
  if (variables.length) attributes.push(`data-variables='${JSON.stringify(emptyValues)}'`);
  return `<script ${attributes.join("\n  ")} async></script>`;
}

export function EmbedCode({ workflow }: { workflow: Workflow }): ReactElement {
  const variables = useLiveVariables(workflow).flatMap((variable) => (variable.public ? variable.name : []));
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">Paste this into your page for a call button</h3>
      <QueryBoundary query={useQuery(settingsQuery)}>
        {({ widgetUrl }) => (
          <CopyField label="the script tag" text={buildScriptTag(widgetUrl, workflow.id, variables)} />
        )}
      </QueryBoundary>
      <p className="text-xs text-muted">Style it with data-label, data-color, data-theme and data-position.</p>
    </div>
  );
}
