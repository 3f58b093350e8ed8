import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Issue } from "../../../../worker/graph/issue.ts";
import { type GraphDocument, getNodeDisplayName } from "../../canvas/graph.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Section } from "../fields/section.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { useCommands } from "../surface/use-commands.ts";

const MAX_VISIBLE_ISSUES = 200;

export function IssuesTab(): ReactElement {
  const [editor, commands] = [useEditor(), useCommands()];
  const issues = useEditorState((state) => state.issues);
  if (issues.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No issues">
        The draft is ready to publish.
      </EmptyState>
    );
  }

  function navigateToIssue(issue: Issue): void {
    if (issue.nodeId || issue.edgeId) commands.navigateTo(issue);
    else editor.setState({ tab: editor.definition.getIssueTab?.(issue) ?? "issues" });
  }

  const hasErrors = issues.some((issue) => issue.severity === "error");
  return (
    <Section
      title="Issues"
      description={
        hasErrors ? "Errors block publishing. Warnings do not." : "These are warnings, so you can still publish."
      }
    >
      <ul className="-mx-2 -mt-2">
        {issues.slice(0, MAX_VISIBLE_ISSUES).map((issue, index) => (
          <li key={index}>
            <button
              type="button"
              className="flex w-full gap-2.5 rounded-lg p-2 text-left hover:bg-sunken"
              onClick={() => navigateToIssue(issue)}
            >
              {issue.severity === "error" ? (
                <CircleAlert role="img" aria-label="Error" className="mt-0.5 size-4 shrink-0 text-danger" />
              ) : (
                <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 size-4 shrink-0 text-warning" />
              )}
              <span className="min-w-0 wrap-anywhere">
                <span className="block font-medium">{formatIssueLocation(issue, editor.getDraft())}</span>
                <span className="text-muted">{issue.message}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
      {issues.length > MAX_VISIBLE_ISSUES && (
        <p className="text-muted">{issues.length - MAX_VISIBLE_ISSUES} more appear as these are fixed.</p>
      )}
    </Section>
  );
}

function formatIssueLocation({ nodeId, edgeId }: Issue, { nodes, edges }: GraphDocument): string {
  const getDisplayName = (id: string): string =>
    getNodeDisplayName(nodes.find((node) => node.id === id) ?? { id, type: "" });
  const edge = edgeId === undefined ? undefined : edges?.find(({ id }) => id === edgeId);
  return edge
    ? `${getDisplayName(edge.from)} → ${getDisplayName(edge.to)}`
    : nodeId
      ? getDisplayName(nodeId)
      : "Workflow";
}
