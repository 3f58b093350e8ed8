import { History } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { normalizeForCanvas } from "../../canvas/normalize-document.ts";
import { useViewportControls } from "../../canvas/use-viewport-controls.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { formatTimestamp } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { Select } from "../../ui/select.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { diffDocuments } from "../state/diff.ts";
import { ChangeList } from "./change-list.tsx";
import { ChoiceList } from "./choice-list.tsx";
import { useRelease } from "./use-release.ts";
import { useVersionDocument, useVersions } from "./versions-query.ts";

/** Sentinel version number for the draft. Published versions start at 1. */
const DRAFT = 0;
const NO_VERSION = -1;

export function VersionsDialog({ onClose }: { onClose(): void }): ReactElement {
  const [editor, viewportControls, release, versionsQuery] = [
    useEditor(),
    useViewportControls(),
    useRelease(),
    useVersions(),
  ];
  const publishedVersion = useEditorState((state) => state.workflow.publishedVersion);
  const draft = useEditorState((state) => state.content.draft);
  const [{ chosen: selectedVersion, base }, setComparison] = useState({
    chosen: DRAFT,
    base: publishedVersion ?? NO_VERSION,
  });
  const [selectedQuery, baseQuery] = [useVersionDocument(selectedVersion), useVersionDocument(base)];
  const after = selectedVersion === DRAFT ? draft : selectedQuery.data;
  const before = base === DRAFT ? draft : baseQuery.data;
  const changes = useMemo(() => {
    const from = base === NO_VERSION && after ? { format: 1, kind: after.kind, nodes: [] } : before;
    return from && after && diffDocuments(from, after);
  }, [base, before, after]);

  if (!publishedVersion) {
    return (
      <Dialog title="Versions" onClose={onClose}>
        <EmptyState icon={History} title="Nothing is published yet">
          Each Publish keeps a numbered version here, which you can compare and roll back to.
        </EmptyState>
      </Dialog>
    );
  }

  const versions = (versionsQuery.data ?? []).toSorted((a, b) => b.version - a.version);
  const formatVersionTitle = (version: number): string =>
    version === DRAFT ? "Draft" : version === NO_VERSION ? "An empty workflow" : `Version ${version}`;
  const choices = [
    { value: `${DRAFT}`, title: formatVersionTitle(DRAFT), detail: "What you are editing" },
    ...versions.map(({ version, createdAt, publishedBy }) => ({
      value: `${version}`,
      title: (
        <>
          {formatVersionTitle(version)}
          {version === publishedVersion && <Badge tone="success">Live</Badge>}
        </>
      ),
      detail: [formatTimestamp(createdAt), publishedBy?.name].filter(Boolean).join(" · "),
    })),
  ];
  const bases = [DRAFT, ...versions.map(({ version }) => version), NO_VERSION].filter(
    (version) => version !== selectedVersion,
  );
  const selectVersion = (version: number): void =>
    setComparison({ chosen: version, base: version === DRAFT ? publishedVersion : version - 1 || NO_VERSION });
  const error = versionsQuery.error ?? selectedQuery.error ?? baseQuery.error;

  function copyToDraft(): void {
    if (!after) return;
    editor.edit(() => normalizeForCanvas(after));
    viewportControls.setInitialView(editor.getDraft());
    onClose();
  }

  const footer = (
    <>
      <p className="flex-1 text-xs text-muted">A rollback makes a version live at once. The draft stays as it is.</p>
      <Button disabled={selectedVersion === DRAFT || !after} onClick={copyToDraft}>
        Copy to the draft
      </Button>
      <Button
        variant="primary"
        disabled={selectedVersion === DRAFT || selectedVersion === publishedVersion}
        busy={release.isPending}
        onClick={() => release.mutate({ type: "rollback", version: selectedVersion })}
      >
        {selectedVersion === DRAFT ? "Roll back" : `Roll back to version ${selectedVersion}`}
      </Button>
    </>
  );
  return (
    <Dialog size="xl" title="Versions" footer={!editor.isReadOnly && footer} onClose={onClose}>
      <div className="flex h-110 gap-5">
        <ChoiceList
          label="Versions"
          value={`${selectedVersion}`}
          onChange={(value) => selectVersion(Number(value))}
          choices={choices}
        />
        <div className="flex min-w-0 flex-1 flex-col gap-2 border-l pl-5">
          <div className="flex items-center gap-2 whitespace-nowrap">
            <h3 className="font-semibold">{formatVersionTitle(selectedVersion)}</h3>
            <span className="text-muted">compared with</span>
            <Select
              aria-label="Compare with"
              className="max-w-48"
              options={bases.map((version) => ({ value: `${version}`, label: formatVersionTitle(version) }))}
              value={`${base}`}
              onChange={(value) => setComparison({ chosen: selectedVersion, base: Number(value) })}
            />
          </div>
          {error && <Notice tone="danger">{error.message}</Notice>}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
          <section aria-label="What changed" tabIndex={0} className="min-h-0 overflow-y-auto">
            {changes && <ChangeList changes={changes} />}
          </section>
        </div>
      </div>
    </Dialog>
  );
}
