import { useMemo } from "react";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { useDraft } from "../builder/state/context.ts";
import { createNameResolver, type NameResolver } from "../call-log/names.ts";

export function useDraftNames(): NameResolver {
  const draft = useDraft((document: VoiceDocument) => document);
  return useMemo(() => createNameResolver(draft), [draft]);
}
