import { Copy } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "./icon-button.tsx";
import { ReadOnly } from "./read-only.ts";
import { toast } from "./toast.tsx";

async function copyToClipboard(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast.success("Copied");
  } catch {
    toast.error("Clipboard write failed. Select the text and copy it manually.");
  }
}

/** Read-only text with a copy button. */
export function CopyField({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <div className="flex items-start gap-1 rounded-md border bg-ground p-0.5 pl-2.5">
      <code className="min-w-0 flex-1 py-1.5 text-xs whitespace-pre-wrap wrap-anywhere select-all">{text}</code>
      <ReadOnly value={false}>
        <IconButton size="sm" icon={Copy} label={`Copy ${label}`} onClick={() => copyToClipboard(text)} />
      </ReadOnly>
    </div>
  );
}
