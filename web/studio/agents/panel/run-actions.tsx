import { MessageSquare, Phone, Play } from "lucide-react";
import type { ReactElement } from "react";
import type { AgentDocument } from "../../../../worker/agents/document.ts";
import { useDraft } from "../../builder/state/context.ts";
import { useOpenRun } from "../../builder/toolbar/use-open-run.ts";
import { Button } from "../../ui/button.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import { usePanelView } from "./view.ts";

const ACTIONS = [
  { view: "call", label: "Test call", icon: Phone, hint: "Speak to the agent that has a voice." },
  { view: "run", label: "Run", icon: Play, hint: "Run once with an input, and see what each node did." },
  { view: "chat", label: "Chat", icon: MessageSquare, hint: "Chat with the draft, or with the published version." },
] as const;

export function RunActions(): ReactElement {
  const openRun = useOpenRun();
  const hasVoice = useDraft((draft: AgentDocument) => draft.nodes.some((node) => node.type === "agent" && node.voice));
  return (
    <>
      {ACTIONS.filter(({ view }) => view !== "call" || hasVoice).map(({ view, label, icon, hint }) => (
        <Tooltip key={view} content={hint}>
          <Button icon={icon} onClick={() => openRun({ draft: true }).then(() => usePanelView.setState({ view }))}>
            {label}
          </Button>
        </Tooltip>
      ))}
    </>
  );
}
