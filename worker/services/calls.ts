import type { Env } from "../env.ts";
import type { Issue } from "../graph/issue.ts";
import type { JsonObject } from "../graph/json.ts";
import { renderText } from "../graph/template/render.ts";
import { computeSha256 } from "../primitives/crypto.ts";
import { getErrorMessage } from "../primitives/errors.ts";
import { findNumber } from "../store/numbers.ts";
import { readArchivedCall } from "../voice/archive.ts";
import { hasSensitiveVariables, type TelephonyConfig } from "../voice/call/call-config.ts";
import { findRecord, getCallStub } from "../voice/call/call-stub.ts";
import type { CallInstruction, CarrierWebhook, OutboundCallOptions } from "../voice/carriers/carrier.ts";
import { CARRIERS } from "../voice/carriers/carriers.ts";
import { DEFAULT_SETTINGS } from "../voice/document.ts";
import { validateInputs } from "../voice/engine/inputs.ts";
import type { TurnResponse } from "../voice/record.ts";
import { parsePhone } from "../voice/values/phone.ts";
import {
  type CallableWorkflow,
  type CallInit,
  type CallMetadata,
  requireCallableWorkflow,
  selectCallDocument,
} from "./callable-workflow.ts";
import { validateDocument } from "./documents.ts";
import { ServiceError, type ServiceErrorCode } from "./errors.ts";

export interface CallOptions {
  variables?: JsonObject;
  /** Runs the draft instead of the published version. */
  draft?: boolean;
  /** Overrides the call's clock, in milliseconds since the epoch. */
  now?: number;
}

export interface OutboundCallRequest extends Omit<CallOptions, "now">, OutboundCallOptions {
  idempotencyKey?: string;
  /** The origin to which the carrier sends webhooks. Defaults to that of `CALLSHEET_PUBLIC_URL`. */
  origin?: string;
}

const INBOUND_ERROR_MESSAGES: Partial<Record<ServiceErrorCode, string>> = {
  "not-found": "This number is not connected to a workflow.",
  disabled: "The workflow for this number is not enabled.",
  "not-voice": "The workflow for this number does not accept calls.",
};

/** Starts a text call and returns the greeting turn. */
export async function startTextCall(
  env: Env,
  published: CallableWorkflow,
  { now, ...options }: CallOptions = {},
): Promise<TurnResponse | { callId: string }> {
  const { config, variables } = await buildCallInit(env, published, { channel: "text", now }, options);
  const { turn } = await getCallStub(env, config.id).open(config, variables);
  return turn ?? { callId: config.id };
}

/** Starts a web call and returns the token for its WebSocket. `leaseId` is set for an anonymous user's call. */
export async function startWebCall(
  env: Env,
  published: CallableWorkflow,
  { now, leaseId, ...options }: CallOptions & { leaseId?: string } = {},
): Promise<{ callId: string; token: string }> {
  const { config, variables } = await buildCallInit(env, published, { channel: "web", now, leaseId }, options);
  const { token } = await getCallStub(env, config.id).open(config, variables);
  return { callId: config.id, token };
}

/** Starts the call `id` on the workflow of the dialed number, or returns an instruction to hang up. Idempotent. */
export async function answerInboundCall(
  env: Env,
  id: string,
  { callId, from, to = "" }: CarrierWebhook,
  carrier: Pick<TelephonyConfig, "name" | "origin">,
): Promise<CallInstruction> {
  const [number, archivedCall] = await Promise.all([findNumber(env.DB, to), readArchivedCall(env, id)]);
  if (archivedCall) return { type: "hang-up" };
  if (number?.carrier !== carrier.name) return { type: "hang-up", say: INBOUND_ERROR_MESSAGES["not-found"] };
  try {
    const published = await requireCallableWorkflow(env, number.workflowId);
    const telephony = { ...carrier, callId, dialedNumber: to };
    const { config, variables } = await buildCallInit(env, published, { id, channel: "phone", from, to, telephony });
    const { token } = await getCallStub(env, id).open(config, variables);
    return { type: "stream", token };
  } catch (error) {
    const say = error instanceof ServiceError && INBOUND_ERROR_MESSAGES[error.code];
    if (!say) throw error;
    return { type: "hang-up", say };
  }
}

/** Dials an outbound call. An idempotency key always resolves to the same call, even after it has ended. */
export async function startOutboundCall(
  env: Env,
  published: CallableWorkflow,
  request: OutboundCallRequest,
): Promise<{ callId: string }> {
  const { idempotencyKey } = request;
  const id = idempotencyKey ? deriveCallId(published.workflow.id, idempotencyKey) : crypto.randomUUID();
  const document = selectCallDocument(published, request.draft);
  const region = (document.kind === "voice" && document.settings?.region) || DEFAULT_SETTINGS.region;
  const [to, from] = [parseE164("to", request.to, region), parseE164("from", request.from, region)];
  const existingCall = idempotencyKey && (await findRecord(env, id));
  if (existingCall && existingCall.to === to) return { callId: id };
  if (existingCall)
    throw new ServiceError(
      "key-reused",
      "The idempotency key was already used with a different destination number (to).",
    );

  const number = await findNumber(env.DB, from);
  if (!number)
    throw new ServiceError(
      "unknown-number",
      `from: ${from} is not a registered number. Add it under Settings, Phone numbers.`,
    );
  const missingEnvVar = CARRIERS[number.carrier].findMissingEnvVar(env, "place");
  if (missingEnvVar) throw createNotConfiguredError(missingEnvVar);
  const origin = request.origin ?? requirePublicOrigin(env);

  const { config: baseConfig, variables } = await buildCallInit(
    env,
    published,
    { id, channel: "phone", from, to },
    request,
  );
  const voicemail = request.machine?.message;
  if (voicemail) validateVoicemail(voicemail, variables);
  const config = { ...baseConfig, telephony: { name: number.carrier, origin, voicemail } };
  const { refusal: carrierError } = await getCallStub(env, id).place(config, variables, {
    to,
    from,
    machine: request.machine,
  });
  if (carrierError) throw new ServiceError("carrier-refused", carrierError);
  return { callId: id };
}

function createNotConfiguredError(envVar: string): ServiceError {
  return new ServiceError("not-configured", `Outbound calls require the environment variable ${envVar}.`);
}

function requirePublicOrigin(env: Env): string {
  if (!env.CALLSHEET_PUBLIC_URL) throw createNotConfiguredError("CALLSHEET_PUBLIC_URL");
  return new URL(env.CALLSHEET_PUBLIC_URL).origin;
}

function parseE164(field: string, input: string, region: string): string {
  const phone = parsePhone(input, region);
  if (!phone) throw new ServiceError("malformed", `${field}: ${JSON.stringify(input)} is not a phone number.`);
  return phone.number;
}

function validateVoicemail(template: string, variables: JsonObject): void {
  try {
    renderText(template, variables);
  } catch (error) {
    throw new ServiceError("malformed", `machine.message: ${getErrorMessage(error)}`);
  }
}

async function buildCallInit(
  env: Env,
  published: CallableWorkflow,
  call: Pick<CallMetadata, "channel"> & Partial<CallMetadata>,
  { variables = {}, draft = false }: CallOptions = {},
): Promise<CallInit> {
  const document = selectCallDocument(published, draft);
  if (draft) assertNoDraftErrors(validateDocument(document));
  const metadata: CallMetadata = {
    format: 2,
    id: crypto.randomUUID(),
    workflowId: published.workflow.id,
    ran: draft ? "draft" : published.document ? "version" : "behavior",
    version: draft ? null : published.version,
    speech: published.workflow.speech,
    startedAt: Date.now(),
    token: crypto.randomUUID(),
    ...call,
  };
  const publicOnly = Boolean(metadata.leaseId);
  if (document.kind === "agent") {
    // Agents have no public variables: an anonymous user who could set a memory id could read any user's memory.
    if (publicOnly && Object.keys(variables).length) {
      throw new ServiceError("malformed", "A public call to an agent workflow accepts no variables.");
    }
    return (await import("./voice-agent.ts")).buildAgentCallInit(env, document, metadata, variables);
  }
  if (hasSensitiveVariables(document) && !env.CALLSHEET_SECRET_KEY) {
    throw new ServiceError("no-secret-key", "Set CALLSHEET_SECRET_KEY first. It encrypts sensitive variables.");
  }
  // The Behavior prompt has no variables. Ignore them, so that clients still work while the workflow is disabled.
  const inputVariables = metadata.ran === "behavior" ? {} : variables;
  const validation = validateInputs(document, inputVariables, metadata.now ?? metadata.startedAt, { publicOnly });
  if ("error" in validation) throw new ServiceError("malformed", validation.error);
  return { config: { ...metadata, document }, variables: validation.variables };
}

function assertNoDraftErrors(issues: Issue[]): void {
  const errors = issues.filter(({ severity }) => severity === "error");
  if (errors.length)
    throw new ServiceError("invalid", "The draft has validation errors. Fix them before starting a call.", errors);
}

/** Derives a deterministic call id from `namespace` and `key`. */
export function deriveCallId(namespace: string, key: string): string {
  return computeSha256(`${namespace}:${key}`).slice(0, 32);
}
