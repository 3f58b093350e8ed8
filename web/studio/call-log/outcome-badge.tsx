import type { ReactElement } from "react";
import { Badge, type Tone } from "../ui/badge.tsx";

/** Badge tones for the built-in outcomes. Any other outcome is user-defined on an end node. */
const TONES = new Map<string, Tone>([
  ["error", "danger"],
  ["failed", "danger"],
  ["dropped", "danger"],
  ["silence", "warning"],
  ["busy", "warning"],
  ["no-answer", "warning"],
  ["voicemail", "neutral"],
  ["machine", "neutral"],
  ["hang-up", "neutral"],
  ["transferred", "info"],
]);

export function getOutcomeTone(outcome: string): Tone {
  return TONES.get(outcome) ?? "success";
}

export function OutcomeBadge({ outcome }: { outcome: string | null }): ReactElement {
  return (
    <Badge dot tone={outcome === null ? "accent" : getOutcomeTone(outcome)} className="max-w-48">
      <span className="truncate">{outcome ?? "live"}</span>
    </Badge>
  );
}
