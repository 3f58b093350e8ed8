import { createContext, use } from "react";
import { useStore } from "zustand";
import type { GraphDocument } from "../../canvas/graph.ts";
import type { Autosaver } from "./autosave.ts";
import type { Editor, EditorState } from "./editor.ts";

export const BuilderContext = createContext<{ editor: Editor; autosaver: Autosaver } | undefined>(undefined);

function useBuilder(): { editor: Editor; autosaver: Autosaver } {
  const builder = use(BuilderContext);
  if (!builder) throw new Error("useBuilder() must be called inside a BuilderContext provider");
  return builder;
}

export function useEditor(): Editor {
  return useBuilder().editor;
}

export function useAutosaver(): Autosaver {
  return useBuilder().autosaver;
}

export function useEditorState<Slice>(selector: (state: EditorState) => Slice): Slice {
  return useStore(useEditor(), selector);
}

/** Selects a slice of the draft. The parameter type of `selector` determines the `Document` type. */
export function useDraft<Document extends GraphDocument, Slice>(selector: (draft: Document) => Slice): Slice {
  return useEditorState((state) => selector(state.content.draft as Document));
}
