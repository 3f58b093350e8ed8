import type { ReactElement } from "react";
import { Group } from "../builder/fields/group.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { useChatLink } from "./use-chat-link.ts";

export function PublicChatLink({ workflowId }: { workflowId: string }): ReactElement {
  return (
    <Group label="Chat page" hint="Each visitor gets a chat of their own, with the published version.">
      <CopyField label="the chat page's link" text={useChatLink(workflowId)} />
    </Group>
  );
}
