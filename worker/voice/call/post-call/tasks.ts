import type { OutboxTask } from "../../../durable/outbox.ts";
import type { Env } from "../../../env.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { emitEvent } from "../../../outbound/webhooks/emit.ts";
import { releaseLease } from "../../../store/leases.ts";
import { archiveCall } from "../../archive.ts";
import type { CallRecord } from "../../record.ts";
import type { Recorder } from "../../recording/recorder.ts";
import type { CallConfig } from "../call-config.ts";

export interface PostCallContext {
  env: Env;
  config: CallConfig;
  record: CallRecord;
  /** Undefined if the call is not recorded, or if the object restarted after the call ended. */
  recorder?: Recorder;
}

export interface PostCallTask extends Omit<OutboxTask, "run"> {
  /**
   * Runs the task. Must be idempotent: it is retried after a timeout, or after a crash before its completion is stored.
   */
  run(context: PostCallContext): Promise<unknown> | undefined;
}

/** Tasks that run after a call ends. Completion is stored by name, so a renamed task runs again. */
export const POST_CALL_TASKS: readonly PostCallTask[] = [
  { name: "release-lease", run: releaseCallLease },
  { name: "save-memory", run: saveToMemory },
  { name: "upload-recording", run: ({ recorder }) => recorder?.finish() },
  {
    name: "archive",
    after: ["upload-recording"],
    run: ({ env, record, config }) => archiveCall(env, record, config.document),
  },
  { name: "emit-started", run: ({ env, record }) => emitCallStarted(env, record) },
  { name: "emit-ended", after: ["archive", "emit-started"], run: emitCallEnded },
  { name: "start-after-call", after: ["archive"], run: startAfterCall },
];

async function releaseCallLease({ env, config }: PostCallContext): Promise<void> {
  if (config.leaseId) await releaseLease(env, config.workflowId, config.leaseId);
}

/** Appends the transcript to the chat memory. Idempotent: the memory deduplicates by call ID. */
async function saveToMemory({ env, config: { memory }, record: { id, transcript } }: PostCallContext): Promise<void> {
  if (!memory) return;
  const turns = transcript.map(({ role, text }) => ({ role: role === "caller" ? "user" : "assistant", text }) as const);
  await env.CHAT.getByName(memory.chat).appendMemory(memory.nodeId, id, turns);
}

export function emitCallStarted(
  env: Env,
  { id, workflowId, version, channel, from, to, startedAt }: CallRecord,
): Promise<void> {
  const data = { id, workflowId, version, channel, from, to, startedAt };
  return emitEvent(env, { id: `${id}-started`, type: "call.started", data });
}

function emitCallEnded({ env, record }: PostCallContext): Promise<void> {
  return emitEvent(env, { id: `${record.id}-ended`, type: "call.ended", data: toCallSummary(record) });
}

/** Starts the after-call workflow run. Idempotent: the run ID is derived from the call ID. */
async function startAfterCall({ env, config, record }: PostCallContext): Promise<void> {
  const workflowId = config.document.settings?.afterCall;
  if (!workflowId) return;
  const id = `after-${config.id}`;
  const input = toCallSummary(record);
  const result = await env.RUN.getByName(id).invoke({
    id,
    workflowId,
    input,
    trigger: "after-call",
    depth: 0,
    wait: false,
  });
  if (!result.ok) console.warn(`The after-call workflow of call ${config.id} did not start: ${result.message}`);
}

/** Returns the record without `events`, which can be much larger than the other fields. */
function toCallSummary({ events: _events, ...record }: CallRecord): JsonObject & { id: string } {
  return record;
}
