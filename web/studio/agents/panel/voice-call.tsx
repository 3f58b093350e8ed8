import { type ReactElement, useMemo } from "react";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { TestCallPanel } from "../../test-call/test-call-panel.tsx";
import type { RunPanelProps } from "./run-panel-props.ts";

/** Renders a test call to the first voice-enabled agent, which the server runs as a single-node voice workflow. */
export function VoiceCall({
  document,
  beforeRun,
  onOverlay,
  ...panelProps
}: RunPanelProps & { onClose(): void }): ReactElement {
  const { id = "", label } = document.nodes.find((node) => node.type === "agent" && node.voice) ?? {};
  const voiceDocument = useMemo(
    (): VoiceDocument => ({ format: 1, kind: "voice", start: id, nodes: [{ id, label, type: "conversation" }] }),
    [id, label],
  );
  return (
    <TestCallPanel
      {...panelProps}
      document={voiceDocument}
      beforeCall={beforeRun}
      onOverlay={(overlay) => onOverlay(overlay && { liveNode: id })}
    />
  );
}
