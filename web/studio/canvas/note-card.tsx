import type { NodeProps } from "@xyflow/react";
import type { ReactElement } from "react";
import type { NoteElement } from "./elements.ts";

export function NoteCard({ data: { note } }: NodeProps<NoteElement>): ReactElement {
  return <p className="canvas-note">{note.text || <span className="text-muted italic">Empty note</span>}</p>;
}
