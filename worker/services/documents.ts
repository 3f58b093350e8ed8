import { Buffer } from "node:buffer";
import type { AgentDocument } from "../agents/document.ts";
import { validateAgents } from "../agents/validator/validate.ts";
import { assignEdgeIds } from "../graph/edge-ids.ts";
import type { Issue } from "../graph/issue.ts";
import { isWithinDepth, type Json } from "../graph/json.ts";
import { LIMITS } from "../graph/limits.ts";
import type { VoiceDocument } from "../voice/document.ts";
import { validateVoice } from "../voice/validator/validate.ts";
import { createTooLargeError, ServiceError } from "./errors.ts";

const MAX_DEPTH = 100;

export type WorkflowDocument = VoiceDocument | AgentDocument;

export function assertMaxSize(label: string, value: object | undefined, maxBytes: number): void {
  if (value && Buffer.byteLength(JSON.stringify(value)) > maxBytes) throw createTooLargeError(label, maxBytes);
}

export function assertMaxDepth(label: string, value: object): void {
  if (isWithinDepth(value as Json, MAX_DEPTH)) return;
  throw new ServiceError("malformed", `${label} exceeds the maximum JSON nesting depth of ${MAX_DEPTH}.`);
}

/** Enforces the size and depth limits, and assigns an id to every edge. */
export function normalizeDocument(input: WorkflowDocument): WorkflowDocument {
  assertMaxDepth("A document", input);
  const document = { ...input, ...(input.edges && { edges: assignEdgeIds<{ id?: string }>(input.edges) }) };
  assertMaxSize("The document", document, LIMITS.documentBytes);
  return document as WorkflowDocument;
}

export function validateDocument(document: WorkflowDocument, deployment: { hasModel?: boolean } = {}): Issue[] {
  return document.kind === "voice" ? validateVoice(document, deployment) : validateAgents(document);
}

export function assertNoErrors(document: WorkflowDocument): void {
  // Issues that configuring a model resolves do not block publishing, so they are omitted from the error.
  const issues = validateDocument(document, { hasModel: true });
  const [firstError, ...otherErrors] = issues.filter(({ severity }) => severity === "error");
  if (!firstError) return;
  const errorSummary = otherErrors.length ? `${otherErrors.length + 1} errors. The first` : "an error";
  throw new ServiceError(
    "invalid",
    `The draft cannot be published with ${errorSummary}: ${firstError.message}`,
    issues,
  );
}
