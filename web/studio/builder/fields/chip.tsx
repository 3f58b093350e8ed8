import { X } from "lucide-react";
import type { ReactElement } from "react";
import { use } from "react";
import { ReadOnly } from "../../ui/read-only.ts";

export function Chip({ text, onRemove }: { text: string; onRemove(): void }): ReactElement {
  return (
    <span className="inline-flex min-h-6 max-w-full items-center rounded-md bg-sunken pl-2 text-xs">
      <span className="min-w-0 py-0.5 wrap-anywhere">{text}</span>
      <button
        type="button"
        disabled={use(ReadOnly)}
        aria-label={`Remove ${text}`}
        className="grid size-6 shrink-0 place-items-center rounded-md text-muted hover:text-ink disabled:invisible disabled:w-2"
        onClick={onRemove}
      >
        <X aria-hidden className="size-3" />
      </button>
    </span>
  );
}
