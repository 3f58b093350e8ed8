import type { UseQueryOptions } from "@tanstack/react-query";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import type { CallRecord } from "../../../worker/voice/record.ts";
import { requestJson } from "./client.ts";
import { mutateAndInvalidate } from "./mutate.ts";

function buildCallPath(id: string): string {
  return `/api/calls/${encodeURIComponent(id)}`;
}

export function createCallQuery(id: string): UseQueryOptions<CallRecord> {
  return { queryKey: ["call", id], queryFn: () => requestJson("GET", buildCallPath(id)) };
}

export function createCallDocumentQuery(id: string): UseQueryOptions<VoiceDocument> {
  return {
    queryKey: ["call", id, "document"],
    queryFn: () => requestJson("GET", `${buildCallPath(id)}/document`),
    staleTime: Number.POSITIVE_INFINITY,
  };
}

export function hangUpCall(id: string): Promise<void> {
  return mutateAndInvalidate(["call", id], "POST", `${buildCallPath(id)}/hangup`);
}

export function deleteCall(id: string): Promise<void> {
  return mutateAndInvalidate(["calls"], "DELETE", buildCallPath(id));
}
