import type { LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import { TONES, type Tone } from "../ui/badge.tsx";
import { joinClasses } from "../ui/classes.ts";

export function NodeIcon({
  nodeStyle: { icon: Icon, tone },
}: {
  nodeStyle: { icon: LucideIcon; tone: Tone };
}): ReactElement {
  return (
    <span className={joinClasses("grid size-6 shrink-0 place-items-center rounded-md", TONES[tone])}>
      <Icon aria-hidden className="size-3.5" />
    </span>
  );
}
