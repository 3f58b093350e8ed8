import { Link } from "@tanstack/react-router";
import { ArrowLeft, Rocket } from "lucide-react";
import type { ReactElement } from "react";
import { Badge } from "../../ui/badge.tsx";
import { Button, getButtonClasses } from "../../ui/button.tsx";
import { usePageTitle } from "../../ui/page.tsx";
import { Switch } from "../../ui/switch.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import { useWorkingCopy } from "../fields/use-working-copy.ts";
import { hasUnsavedChanges } from "../state/content.ts";
import { useEditor, useEditorState } from "../state/context.ts";
import { DocumentTools } from "./document-tools.tsx";
import { PublishStatusBadge } from "./publish-status-badge.tsx";
import { useRelease } from "./use-release.ts";

export function Toolbar(): ReactElement {
  const { definition, isReadOnly } = useEditor();
  return (
    <header className="flex min-h-13 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b bg-surface py-1.5 pr-3 pl-2">
      <div className="flex min-w-80 flex-1 basis-0 items-center gap-1.5">
        <Tooltip content="All workflows">
          <Link to="/" aria-label="All workflows" className={getButtonClasses("ghost", "size-8")}>
            <ArrowLeft aria-hidden className="size-4" />
          </Link>
        </Tooltip>
        <WorkflowNameInput />
        <PublishStatusBadge />
        {isReadOnly ? <Badge tone="info">View only</Badge> : <SaveState />}
      </div>
      <DocumentTools />
      {!isReadOnly && (
        <>
          <span className="h-5 border-l" />
          <EnabledSwitch />
          <definition.Actions />
          <PublishButton />
        </>
      )}
    </header>
  );
}

function WorkflowNameInput(): ReactElement {
  const editor = useEditor();
  const name = useEditorState((state) => state.content.name);
  usePageTitle(name);
  const { copy, setCopy } = useWorkingCopy(
    name,
    (next) => editor.change({ name: next }, "name"),
    String,
    (text) => ({ value: text.trim() || name }),
  );
  return (
    <>
      <h1 className="sr-only">{name}</h1>
      <input
        aria-label="Workflow name"
        readOnly={editor.isReadOnly}
        maxLength={200}
        className="field-sizing-content h-8 min-w-16 truncate rounded-md px-1.5 text-sm font-semibold not-read-only:hover:bg-sunken"
        value={copy}
        onChange={(event) => setCopy(event.target.value)}
        onBlur={() => setCopy(name)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
    </>
  );
}

function SaveState(): ReactElement {
  const text = useEditorState((state) =>
    state.conflict || state.saveError ? "Not saved" : hasUnsavedChanges(state) ? "Saving…" : "Saved",
  );
  return (
    <span role="status" aria-label="Save state" className="w-15 shrink-0 pl-1 text-xs whitespace-nowrap text-muted">
      {text}
    </span>
  );
}

function EnabledSwitch(): ReactElement {
  const { definition } = useEditor();
  const enabled = useEditorState((state) => state.workflow.enabled);
  const release = useRelease();
  return (
    <Tooltip content={`On: the published version runs. Off: ${definition.disabledDescription}`}>
      <label htmlFor="builder-enabled" className="flex h-8 cursor-pointer items-center gap-2 px-1.5 font-medium">
        <Switch
          id="builder-enabled"
          checked={enabled}
          onChange={(next) => release.isPending || release.mutate({ type: "enable", enabled: next })}
        />
        Enabled
      </label>
    </Tooltip>
  );
}

function PublishButton(): ReactElement {
  const release = useRelease();
  return (
    <Button
      variant="primary"
      icon={Rocket}
      busy={release.isPending}
      onClick={() => release.mutate({ type: "publish" })}
    >
      Publish
    </Button>
  );
}
