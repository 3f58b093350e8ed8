import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../ui/icon-button.tsx";

interface TurnStepperProps {
  turn: number;
  lastTurn: number;
  onChange(turn: number): void;
}

export function TurnStepper({ turn, lastTurn, onChange }: TurnStepperProps): ReactElement {
  return (
    <div className="flex items-center gap-1 border-t p-2">
      <IconButton icon={ChevronLeft} label="Previous turn" onClick={() => onChange(Math.max(0, turn - 1))} />
      <input
        type="range"
        aria-label="Turn"
        max={lastTurn}
        value={turn}
        onChange={(event) => onChange(event.target.valueAsNumber)}
        className="min-w-0 flex-1 accent-accent-solid"
      />
      <IconButton icon={ChevronRight} label="Next turn" onClick={() => onChange(Math.min(lastTurn, turn + 1))} />
      <p className="w-22 pr-2 text-right text-xs text-muted tabular-nums">
        {turn ? `Turn ${turn} of ${lastTurn}` : "Opening"}
      </p>
    </div>
  );
}
