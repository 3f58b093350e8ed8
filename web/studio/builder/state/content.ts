import type { Workflow } from "../../../../worker/api/schemas/workflow.ts";
import type { Behavior } from "../../../../worker/voice/behavior.ts";
import type { SpeechSettings } from "../../../../worker/voice/speech/settings.ts";
import type { GraphDocument } from "../../canvas/graph.ts";
import { normalizeForCanvas } from "../../canvas/normalize-document.ts";

/** The parts of a workflow that are edited, undone and saved together. */
export interface Content {
  name: string;
  draft: GraphDocument;
  behavior: Behavior;
  speech: SpeechSettings;
}

export const CONTENT_KEYS = ["name", "draft", "behavior", "speech"] as const;

export function getContent({ name, draft, behavior, speech }: Workflow): Content {
  return { name, draft: normalizeForCanvas<GraphDocument>(draft), behavior: behavior ?? {}, speech: speech ?? {} };
}

/** Returns the parts of `content` that differ from `saved`. Updates are immutable, so it compares by reference. */
export function getUnsavedParts({ content, saved }: { content: Content; saved: Content }): Partial<Content> {
  return Object.fromEntries(
    CONTENT_KEYS.filter((part) => content[part] !== saved[part]).map((part) => [part, content[part]]),
  );
}

export function hasUnsavedChanges({ content, saved }: { content: Content; saved: Content }): boolean {
  return CONTENT_KEYS.some((part) => content[part] !== saved[part]);
}
