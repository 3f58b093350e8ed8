import type { ReactElement } from "react";
import { TONES } from "../ui/badge.tsx";
import { joinClasses } from "../ui/classes.ts";
import { KINDS, type Kind } from "./kinds.ts";

export function KindIcon({ kind }: { kind: Kind }): ReactElement {
  const { icon: Icon, tone } = KINDS[kind];
  return (
    <span className={joinClasses("grid size-8 shrink-0 place-items-center rounded-lg", TONES[tone])}>
      <Icon aria-hidden className="size-4" />
    </span>
  );
}
