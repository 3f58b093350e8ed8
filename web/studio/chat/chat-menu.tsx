import { Ellipsis, Eraser, LogOut, Pencil, Share2, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ChatRecord } from "../../../worker/agents/chat/record.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Input } from "../ui/input.tsx";
import { Menu, MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { mutateChat } from "./chats.ts";
import { ShareDialog } from "./share-dialog.tsx";

export function ChatMenu({ chat, onLeave }: { chat: ChatRecord; onLeave(): void }): ReactElement {
  const [dialog, setDialog] = useState<"rename" | "share" | "clear" | "delete">();
  const closeDialog = (): void => setDialog(undefined);
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="Chat actions" />}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("rename")}>
          Rename
        </MenuItem>
        <MenuItem icon={Share2} onSelect={() => setDialog("share")}>
          Share
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={onLeave}>
          Leave
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Eraser} onSelect={() => setDialog("clear")}>
          Clear
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={() => setDialog("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === "rename" && <RenameDialog chat={chat} onClose={closeDialog} />}
      {dialog === "share" && <ShareDialog chat={chat} onClose={closeDialog} />}
      {dialog === "clear" && (
        <ConfirmDialog
          title="Clear this chat?"
          description="Its messages and files are erased, and the agents forget it. A shared link goes on working."
          action="Clear"
          onConfirm={() => mutateChat(chat, "POST", "/clear")}
          onClose={closeDialog}
        />
      )}
      {dialog === "delete" && (
        <ConfirmDialog
          title="Delete this chat?"
          description="Its messages, memory and files are erased. Its runs stay on the Runs page."
          action="Delete"
          onConfirm={() => mutateChat(chat, "DELETE").then(onLeave)}
          onClose={closeDialog}
        />
      )}
    </>
  );
}

function RenameDialog({ chat, onClose }: { chat: ChatRecord; onClose(): void }): ReactElement {
  const [title, setTitle] = useState(chat.title ?? "");
  return (
    <FormDialog
      title="Rename this chat"
      action="Rename"
      onSubmit={() => mutateChat(chat, "PATCH", "", { title })}
      onClose={onClose}
    >
      <Field label="Title">
        <Input required maxLength={200} value={title} onChange={(event) => setTitle(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
