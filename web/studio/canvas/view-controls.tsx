import { Panel, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { memo, type ReactElement, type ReactNode } from "react";
import { IconButton } from "../ui/icon-button.tsx";

interface ViewControlsProps {
  onFit(): void;
  children?: ReactNode;
}

export const ViewControls = memo(function ViewControls({ onFit, children }: ViewControlsProps): ReactElement {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-left" className="flex items-center rounded-lg border bg-surface p-0.5 shadow-card">
      <IconButton size="sm" icon={Minus} label="Zoom out" onClick={() => flow.zoomOut()} />
      <IconButton size="sm" icon={Plus} label="Zoom in" onClick={() => flow.zoomIn()} />
      <IconButton size="sm" icon={Maximize} label="Fit to view" onClick={onFit} />
      {children}
    </Panel>
  );
});
