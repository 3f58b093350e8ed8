import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { type KeyboardEvent, type ReactElement, type ReactNode, useRef, useState } from "react";
import { Chip } from "../builder/fields/chip.tsx";
import { Button } from "../ui/button.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { getAttachmentError, type Message } from "./chat-routes.ts";
import type { LiveChat } from "./use-chat.ts";

interface ComposerProps {
  chat: LiveChat;
  onSend(message: Message): Promise<void>;
  /** Rendered above the text input. */
  children?: ReactNode;
}

export function Composer({ chat, onSend, children }: ComposerProps): ReactElement {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const fileInputRef = useRef<HTMLInputElement>(null);
  const stopMutation = useMutation({ mutationFn: chat.stop });
  const sendMutation = useMutation({
    meta: { quiet: true },
    mutationFn: onSend,
    // Restores the failed message ahead of any text and files entered since it was submitted.
    onError(_, failedMessage) {
      setText((currentText) => [failedMessage.text, currentText].filter(Boolean).join("\n"));
      setFiles((addedFiles) => [...failedMessage.files, ...addedFiles]);
    },
  });
  const canSend = !sendMutation.isPending && (text.trim() !== "" || files.length > 0);

  function submitMessage(): void {
    if (!canSend) return;
    sendMutation.mutate({ text, files });
    setText("");
    setFiles([]);
  }

  function attachFiles(addedFiles: FileList | null): void {
    const nextFiles = [...files, ...(addedFiles ?? [])];
    const errorMessage = getAttachmentError(nextFiles);
    if (errorMessage) toast.error(errorMessage);
    else setFiles(nextFiles);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submitMessage();
  }

  const errorMessage = chat.errorMessage ?? sendMutation.error?.message;
  return (
    <div className="grid shrink-0 grid-cols-1 gap-2 px-3 pb-3">
      {errorMessage && <Notice tone="danger">{errorMessage}</Notice>}
      {children}
      <div className="control rounded-xl! p-1.5!">
        <div className="flex flex-wrap gap-1 p-1 empty:hidden">
          {files.map((file, index) => (
            <Chip key={index} text={file.name} onRemove={() => setFiles(files.toSpliced(index, 1))} />
          ))}
        </div>
        <textarea
          ref={focusElement}
          aria-label="Your message"
          placeholder="Write a message"
          rows={1}
          className="field-sizing-content block max-h-48 w-full resize-none px-1.5 py-1 outline-none placeholder:text-faint"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData }) =>
            clipboardData.types.includes("text/plain") || attachFiles(clipboardData.files)
          }
        />
        <div className="mt-1 flex items-center gap-1.5">
          <input
            ref={fileInputRef}
            hidden
            multiple
            type="file"
            onChange={({ target }) => {
              attachFiles(target.files);
              target.value = "";
            }}
          />
          <IconButton
            size="sm"
            icon={Paperclip}
            label="Attach files"
            className="mr-auto"
            onClick={() => fileInputRef.current?.click()}
          />
          {chat.isBusy && (
            <Button size="sm" icon={Square} busy={stopMutation.isPending} onClick={() => stopMutation.mutate()}>
              Stop
            </Button>
          )}
          <IconButton
            size="sm"
            variant="primary"
            icon={ArrowUp}
            label="Send"
            disabled={!canSend}
            onClick={submitMessage}
          />
        </div>
      </div>
    </div>
  );
}

function focusElement(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
