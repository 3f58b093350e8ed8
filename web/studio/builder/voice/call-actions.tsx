import { FlaskConical, Phone } from "lucide-react";
import type { ReactElement } from "react";
import { ReplayButton } from "../../scenarios/replay-button.tsx";
import { Button } from "../../ui/button.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import { useOpenRun } from "../toolbar/use-open-run.ts";

export function CallActions(): ReactElement {
  const openRun = useOpenRun();
  return (
    <>
      <Tooltip content="Call the draft as it is now. Real callers are not affected.">
        <Button icon={FlaskConical} onClick={() => openRun({ draft: true })}>
          Try draft
        </Button>
      </Tooltip>
      <Tooltip content="Hear what a real caller gets now.">
        <Button icon={Phone} onClick={() => openRun({ draft: false })}>
          Test call
        </Button>
      </Tooltip>
      <ReplayButton />
    </>
  );
}
