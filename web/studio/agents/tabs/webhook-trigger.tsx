import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import type { AgentDocument } from "../../../../worker/agents/document.ts";
import { requestJson } from "../../api/client.ts";
import { mutateAndInvalidate } from "../../api/mutate.ts";
import { buildWorkflowPath } from "../../api/workflows.ts";
import { Group } from "../../builder/fields/group.tsx";
import { getNodeDisplayName } from "../../canvas/graph.ts";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { CopyField } from "../../ui/copy-field.tsx";
import { QueryBoundary } from "../../ui/query-boundary.tsx";
import { resolveStartNode, StartSelect } from "../start-select.tsx";
import { buildCurlExample, buildSampleInput } from "./curl-example.ts";

type Trigger = { url: string; start: string | null };

export function WebhookTrigger({
  workflowId,
  document,
}: {
  workflowId: string;
  document: AgentDocument;
}): ReactElement {
  const [path, queryKey] = [`${buildWorkflowPath(workflowId)}/trigger`, ["trigger", workflowId]];
  const query = useQuery({ queryKey, queryFn: () => requestJson<{ trigger: Trigger | null }>("GET", path) });
  const [start, setStart] = useState<string>();
  const [pendingAction, setPendingAction] = useState<"replace" | "off">();
  const issueSecretMutation = useMutation({
    mutationFn: (startNodeId?: string) =>
      mutateAndInvalidate<{ secret: string }>(queryKey, "PUT", path, { start: startNodeId }),
  });
  const secret = issueSecretMutation.data?.secret;

  function renderEnabledTrigger({ url, start: startNodeId }: Trigger): ReactElement {
    const node = resolveStartNode(document, startNodeId ?? undefined);
    return (
      <>
        <Group
          label="URL"
          hint={startNodeId && node?.id === startNodeId && `Runs begin at ${getNodeDisplayName(node)}.`}
        >
          <CopyField label="the webhook's URL" text={url} />
        </Group>
        <Group
          label="Secret"
          hint={secret ? "Copy it now. It is not shown again." : "It was shown once. If it is lost, replace it."}
        >
          {secret && <CopyField label="the webhook's secret" text={secret} />}
        </Group>
        <Group label="Example" hint="A delivery that repeats an Idempotency-Key header starts nothing.">
          <CopyField
            label="the webhook example"
            text={buildCurlExample(url, "X-Webhook-Secret: $SECRET", buildSampleInput(node))}
          />
        </Group>
        <div className="flex gap-2">
          <Button onClick={() => setPendingAction("replace")}>Replace the secret</Button>
          <Button onClick={() => setPendingAction("off")}>Switch off</Button>
        </div>
        {pendingAction && (
          <ConfirmDialog
            title={pendingAction === "off" ? "Switch the webhook off?" : "Replace the secret?"}
            description="Whatever sends the present secret is refused from now on."
            action={pendingAction === "off" ? "Switch off" : "Replace"}
            onConfirm={() =>
              pendingAction === "off"
                ? mutateAndInvalidate(queryKey, "DELETE", path)
                : issueSecretMutation.mutateAsync(startNodeId ?? undefined)
            }
            onClose={() => setPendingAction(undefined)}
          />
        )}
      </>
    );
  }

  const disabledContent = (
    <>
      <StartSelect document={document} value={start} onChange={setStart} />
      <Button
        className="justify-self-start"
        busy={issueSecretMutation.isPending}
        onClick={() => issueSecretMutation.mutate(start)}
      >
        Create a webhook URL
      </Button>
    </>
  );
  return (
    <QueryBoundary query={query}>
      {({ trigger }) => (trigger ? renderEnabledTrigger(trigger) : disabledContent)}
    </QueryBoundary>
  );
}
