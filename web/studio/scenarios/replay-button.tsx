import { Rewind } from "lucide-react";
import { lazy, type ReactElement, Suspense, useState } from "react";
import { useEditorState } from "../builder/state/context.ts";
import { IconButton } from "../ui/icon-button.tsx";

const ReplayDialog = lazy(async () => ({ default: (await import("./replay-dialog.tsx")).ReplayDialog }));

/** Button that opens the replay dialog. Rendered next to Publish, only if the workflow has a published version. */
export function ReplayButton(): ReactElement | null {
  const isPublished = useEditorState((state) => state.workflow.publishedVersion !== null);
  const [isOpen, setIsOpen] = useState(false);
  if (!isPublished) return null;
  return (
    <>
      <IconButton
        variant="secondary"
        icon={Rewind}
        label="Replay real calls on the draft first"
        onClick={() => setIsOpen(true)}
      />
      <Suspense>{isOpen && <ReplayDialog onClose={() => setIsOpen(false)} />}</Suspense>
    </>
  );
}
