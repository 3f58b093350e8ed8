import { Download, History, LayoutTemplate, ListChecks, type LucideIcon, Network, Save, Share2 } from "lucide-react";
import { lazy, type ReactElement, Suspense, useState } from "react";
import { PermissionGate } from "../../account/permission-gate.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { toast } from "../../ui/toast.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import { exportWorkflow } from "../../workflows/export-workflow.ts";
import { createLazyComponent } from "../lazy-modules.tsx";
import { useAutosaver, useEditor, useEditorState } from "../state/context.ts";
import { KEYS } from "../surface/keys.ts";
import { useCommands } from "../surface/use-commands.ts";

const TemplatesDialog = createLazyComponent(async () => (await import("./templates-dialog.tsx")).TemplatesDialog);
const VersionsDialog = createLazyComponent(async () => (await import("./versions-dialog.tsx")).VersionsDialog);

const SharingPanel = lazy(async () => ({ default: (await import("../../sharing/sharing-panel.tsx")).SharingPanel }));

export function DocumentTools(): ReactElement {
  const [editor, autosaver, commands] = [useEditor(), useAutosaver(), useCommands()];
  const [dialog, setDialog] = useState<"templates" | "versions" | "sharing">();
  const closeDialog = (): void => setDialog(undefined);

  async function saveDraft(): Promise<void> {
    if (await autosaver.save()) toast.success("Draft saved");
  }

  return (
    <div className="flex items-center">
      <PermissionGate to="edit">
        <ToolbarButton
          isMain
          icon={LayoutTemplate}
          label="Templates"
          hint="Start from a ready-made workflow"
          onClick={() => setDialog("templates")}
        />
        <ToolbarButton
          isMain
          icon={Network}
          label="Arrange"
          hint="Tidy the nodes into a top-down tree"
          onClick={commands.arrange}
        />
      </PermissionGate>
      <ToolbarButton
        isMain
        icon={ListChecks}
        label="Validate"
        hint="List what would stop it from being published"
        onClick={() => editor.showIssues().catch(toast.error)}
      />
      <PermissionGate to="edit">
        <ToolbarButton icon={Save} label="Save" hint={`Save the draft now (${KEYS.save})`} onClick={saveDraft} />
      </PermissionGate>
      <ToolbarButton
        icon={History}
        label="Versions"
        hint="Versions: compare and roll back"
        onClick={() => setDialog("versions")}
      />
      <ToolbarButton
        icon={Download}
        label="Export"
        hint="Export as a JSON file"
        onClick={() => exportWorkflow(editor.getState().content)}
      />
      <PermissionGate to="edit">
        <ToolbarButton
          icon={Share2}
          label="Share"
          hint="Share: put it on your website"
          onClick={() => setDialog("sharing")}
        />
      </PermissionGate>
      {dialog === "templates" && <TemplatesDialog onClose={closeDialog} />}
      {dialog === "versions" && <VersionsDialog onClose={closeDialog} />}
      {dialog === "sharing" && <SharingDialog onClose={closeDialog} />}
    </div>
  );
}

interface ToolbarButtonProps {
  icon: LucideIcon;
  label: string;
  hint: string;
  /** If true, the label is visible from the `xl` breakpoint instead of `2xl`. */
  isMain?: boolean;
  onClick(): void;
}

function ToolbarButton({ icon, label, hint, isMain, onClick }: ToolbarButtonProps): ReactElement {
  return (
    <Tooltip content={hint}>
      <Button variant="ghost" icon={icon} className="px-2!" onClick={onClick}>
        <span className={isMain ? "max-xl:sr-only" : "max-2xl:sr-only"}>{label}</span>
      </Button>
    </Tooltip>
  );
}

function SharingDialog({ onClose }: { onClose(): void }): ReactElement {
  const workflow = useEditorState((state) => state.workflow);
  return (
    <Suspense>
      <Dialog title="Share" onClose={onClose}>
        <SharingPanel workflow={workflow} />
      </Dialog>
    </Suspense>
  );
}
