import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { AgentDocument } from "../../../../worker/agents/document.ts";
import { settingsQuery } from "../../api/settings.ts";
import { buildWorkflowPath } from "../../api/workflows.ts";
import { Section } from "../../builder/fields/section.tsx";
import { useDraft, useEditorState } from "../../builder/state/context.ts";
import { CopyField } from "../../ui/copy-field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { resolveStartNode } from "../start-select.tsx";
import { buildCurlExample, buildSampleInput } from "./curl-example.ts";
import { WebhookTrigger } from "./webhook-trigger.tsx";

export function TriggersTab(): ReactElement {
  const { id, enabled } = useEditorState((state) => state.workflow);
  const document = useDraft((draft: AgentDocument) => draft);
  const origin = useQuery(settingsQuery).data?.publicUrl ?? location.origin;
  const body = { input: buildSampleInput(resolveStartNode(document, undefined)), wait: true };
  return (
    <>
      <Section title="Triggers" description="Each of these runs the published version.">
        {!enabled && <Notice tone="warning">Nothing can start this workflow until it is published and enabled.</Notice>}
      </Section>
      <Section title="Webhook" description="Another system posts to a URL, and the body is the run's input.">
        <WebhookTrigger workflowId={id} document={document} />
      </Section>
      <Section title="API" description="With wait, the answer holds the run's output.">
        <CopyField
          label="the API example"
          text={buildCurlExample(
            `${origin}${buildWorkflowPath(id)}/runs`,
            "Authorization: Bearer $CALLSHEET_TOKEN",
            body,
          )}
        />
      </Section>
      <Section
        title="Public chat"
        description="Press Share in the toolbar for a page where visitors chat without signing in."
      />
      <Section
        title="From a call"
        description="In a voice workflow, choose this one under Settings to run it after each call, or add it there as a tool."
      />
    </>
  );
}
