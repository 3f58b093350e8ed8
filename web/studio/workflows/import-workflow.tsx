import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import type { ImportResult } from "../../../worker/api/schemas/import.ts";
import { RequestError } from "../api/client.ts";
import { importFile } from "../api/workflows.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { formatCount } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { useCreateWorkflow } from "./use-create-workflow.ts";
import { useDroppedFile } from "./use-dropped-file.ts";

function Messages({ messages }: { messages: string[] }): ReactElement {
  return (
    <ul className="mt-1 grid list-disc gap-1 pl-4 empty:hidden">
      {[...new Set(messages)].map((message) => (
        <li key={message}>{message}</li>
      ))}
    </ul>
  );
}

function Preview({ file, imported, onClose }: { file: File; imported: ImportResult; onClose(): void }): ReactElement {
  const { source, draft, warnings, behavior, speech } = imported;
  const [name, setName] = useState(imported.name || file.name.replace(/\.[^.]*$/, ""));
  const createMutation = useCreateWorkflow();
  return (
    <Dialog
      title="Import a workflow"
      description={`${file.name} is a ${source.charAt(0).toUpperCase()}${source.slice(1)} export with ${formatCount(draft.nodes.length, "node")}.`}
      onClose={onClose}
      onSubmit={() => createMutation.mutate({ name, draft, behavior, speech })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={createMutation.isPending}>
            Create workflow
          </Button>
        </>
      }
    >
      <div className="grid gap-4">
        <Field label="Name">
          <Input required value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
        {warnings.length > 0 && (
          <Notice tone="warning" title={`${formatCount(warnings.length, "thing")} to check after importing`}>
            <Messages messages={warnings.map(({ message }) => message)} />
          </Notice>
        )}
      </div>
    </Dialog>
  );
}

/** The Import button and a window-wide drop target. Nothing is stored until the user confirms the preview. */
export function ImportWorkflow(): ReactElement {
  const fileInputRef = useRef<HTMLInputElement>(null);
  const importMutation = useMutation({ mutationFn: importFile, meta: { quiet: true } });
  const isDragOver = useDroppedFile(importMutation.mutate);
  const openFilePicker = (): void => fileInputRef.current?.click();
  return (
    <>
      <Button icon={Upload} busy={importMutation.isPending} onClick={openFilePicker}>
        Import
      </Button>
      <input
        ref={fileInputRef}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) importMutation.mutate(target.files[0]);
          target.value = "";
        }}
      />
      {isDragOver && (
        <div className="pointer-events-none fixed inset-3 z-60 grid place-items-center rounded-2xl border-2 border-dashed border-accent bg-accent-soft/90 text-lg font-semibold text-accent">
          Drop the file to import it
        </div>
      )}
      {importMutation.isSuccess && (
        <Preview file={importMutation.variables} imported={importMutation.data} onClose={importMutation.reset} />
      )}
      {importMutation.isError && (
        <Dialog
          title={`${importMutation.variables.name} was not imported`}
          onClose={importMutation.reset}
          footer={<Button onClick={openFilePicker}>Choose another file</Button>}
        >
          <Notice tone="danger">
            {importMutation.error.message}
            {importMutation.error instanceof RequestError && (
              <Messages
                messages={importMutation.error.issues
                  .map(({ message }) => message)
                  .filter((message) => !importMutation.error.message.includes(message))}
              />
            )}
          </Notice>
        </Dialog>
      )}
    </>
  );
}
