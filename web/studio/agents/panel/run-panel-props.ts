import type { AgentDocument } from "../../../../worker/agents/document.ts";
import type { Overlay } from "../../canvas/overlay.ts";

/** The props that the builder passes to a panel that runs its workflow. */
export interface RunPanelProps {
  workflowId: string;
  draft: boolean;
  /** The document to execute. */
  document: AgentDocument;
  /** Awaited before each run, so that the server has the latest draft. */
  beforeRun(): Promise<void>;
  onOverlay(overlay: Overlay | undefined): void;
}
