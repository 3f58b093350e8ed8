import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { templatesQuery } from "../../api/workflows.ts";
import { FlowViewer } from "../../canvas/flow-viewer.tsx";
import { GAP, getBounds } from "../../canvas/geometry.ts";
import type { GraphDocument } from "../../canvas/graph.ts";
import { layOutDocument } from "../../canvas/layout.ts";
import { normalizeForCanvas } from "../../canvas/normalize-document.ts";
import { useViewportControls } from "../../canvas/use-viewport-controls.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useEditor } from "../state/context.ts";
import { useCommands } from "../surface/use-commands.ts";
import { ChoiceList } from "./choice-list.tsx";

export function TemplatesDialog({ onClose }: { onClose(): void }): ReactElement {
  const [editor, commands, viewportControls] = [useEditor(), useCommands(), useViewportControls()];
  const { data = [], error } = useQuery(templatesQuery);
  const templates = data.filter(({ document }) => document.kind === editor.getDraft().kind);
  const [id, setId] = useState<string>();
  const selectedTemplate = templates.find((template) => template.id === id) ?? templates[0];

  function applyTemplate(mode: "replace" | "add"): void {
    if (!selectedTemplate) return;
    const document = normalizeForCanvas(layOutDocument<GraphDocument>(selectedTemplate.document));
    if (mode === "replace") {
      editor.edit(() => document);
      editor.inspect({});
      viewportControls.setInitialView(document);
    } else {
      const { x, y, width } = getBounds(editor.getDraft());
      commands.insertFragment(document, { x: x + width + 2 * GAP.x, y });
    }
    onClose();
  }

  const footer = (
    <>
      <p className="flex-1 text-xs text-muted">Either can be undone.</p>
      <Button disabled={!selectedTemplate} onClick={() => applyTemplate("add")}>
        Add beside the draft
      </Button>
      <Button variant="primary" disabled={!selectedTemplate} onClick={() => applyTemplate("replace")}>
        Replace the draft
      </Button>
    </>
  );
  return (
    <Dialog size="xl" title="Templates" footer={footer} onClose={onClose}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      <div className="flex h-120 gap-4">
        <ChoiceList
          label="Templates"
          value={selectedTemplate?.id}
          onChange={setId}
          choices={templates.map((template) => ({
            value: template.id,
            title: template.name,
            detail: template.description,
          }))}
        />
        <div className="min-w-0 flex-1 overflow-hidden rounded-lg border">
          {selectedTemplate && <FlowViewer key={selectedTemplate.id} document={selectedTemplate.document} />}
        </div>
      </div>
    </Dialog>
  );
}
