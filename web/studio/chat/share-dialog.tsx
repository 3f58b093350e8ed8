import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { ChatRecord } from "../../../worker/agents/chat/record.ts";
import { createWorkflowQuery, patchWorkflow } from "../api/workflows.ts";
import { Button } from "../ui/button.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { Switch } from "../ui/switch.tsx";
import { mutateChat } from "./chats.ts";
import { useChatLink } from "./use-chat-link.ts";

export function ShareDialog({ chat, onClose }: { chat: ChatRecord; onClose(): void }): ReactElement {
  const { workflowId, shareToken, draft } = chat;
  const link = useChatLink(workflowId, shareToken);
  const isPublic = useQuery(createWorkflowQuery(workflowId)).data?.sharing.enabled;
  const shareMutation = useMutation({
    mutationFn: (isEnabled: boolean) => mutateChat(chat, isEnabled ? "PUT" : "DELETE", "/share"),
  });
  const enablePublicMutation = useMutation({
    mutationFn: () => patchWorkflow(workflowId, { sharing: { enabled: true } }),
  });
  const enableButton = (
    <Button size="sm" busy={enablePublicMutation.isPending} onClick={() => enablePublicMutation.mutate()}>
      Switch it on
    </Button>
  );
  return (
    <Dialog
      title="Share this chat"
      description="Whoever has the link can read its messages and answers, and write, without signing in. They see no prompts or tool results."
      onClose={onClose}
    >
      <div className="grid grid-cols-1 gap-3">
        <Field inline label="Anyone with the link" className="rounded-lg border p-3">
          <Switch
            disabled={draft}
            checked={shareToken !== null}
            onChange={(isEnabled) => shareMutation.mutate(isEnabled)}
          />
        </Field>
        {draft && <Notice>A draft's chat cannot be shared. Publish, then share a chat under Published.</Notice>}
        {shareToken && <CopyField label="the chat's link" text={link} />}
        {shareToken && isPublic === false && (
          <Notice tone="warning" action={enableButton}>
            The link works only with Public use on, which also lets visitors begin chats of their own.
          </Notice>
        )}
      </div>
    </Dialog>
  );
}
