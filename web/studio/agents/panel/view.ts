import { create } from "zustand";

export type PanelView = "chat" | "run" | "call";

/** The active run panel view, set by the toolbar buttons. */
export const usePanelView = create<{ view: PanelView }>(() => ({ view: "chat" }));
