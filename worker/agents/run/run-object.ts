import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../env.ts";
import type { ToolResult } from "../../graph/tool.ts";
import { deleteRun } from "../../store/agents/run-writes.ts";
import {
  dumpChunk,
  type ExportableObject,
  RESTORING_KEY,
  restoreChunk,
  type StorageChunk,
  type StorageCursor,
} from "../../store/backup/object-storage.ts";
import { getChatId } from "../chat/stub.ts";
import type { AgentDocument } from "../document.ts";
import { type ApprovalReport, deriveRelayedEvents } from "./derived-events.ts";
import { isTerminal } from "./events.ts";
import { buildRunRequest, type InvokeRequest, toToolResult } from "./invocation.ts";
import type { NodeRunRecord } from "./record.ts";
import type { RunHost } from "./run-host.ts";
import { RunLog } from "./run-log.ts";
import { buildExecutionTree, buildNodeRunRecord, buildRunRecord } from "./serialize.ts";
import { getRunStub, type RunJson, type RunRequest } from "./stub.ts";

/** One run of an agent workflow. Any request or alarm that activates the object resumes the run from storage. */
export class Run extends DurableObject<Env> implements ExportableObject {
  readonly #runLog = new RunLog(this.ctx.storage.kv);
  #RunHost!: typeof RunHost;
  #host: RunHost | undefined;
  /** The pending lookup of an invoked workflow. `stop` awaits it to avoid a race. */
  #preparing: Promise<unknown> | undefined;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    // The agent loop is imported lazily, so a Worker that only handles voice calls never loads it.
    void ctx.blockConcurrencyWhile(async () => {
      this.#RunHost = (await import("./run-host.ts")).RunHost;
      this.#host = this.#loadHost();
      // Deferred: `resume` sets the alarm, which inside this block would cancel an alarm that is activating the object.
      if (this.#host) setTimeout(() => this.#host?.resume());
    });
  }

  /** Starts the run (idempotent). With `wait`, resolves when the run ends or is blocked on an approval. */
  async start(request: RunRequest, wait: boolean): Promise<{ run: RunJson; isNew: boolean }> {
    const isNew = !this.#host;
    const host = this.#startRun(request);
    const { state } = host.execution;
    if (wait) await host.execution.waitUntil(() => isTerminal(state.status) || state.status === "blocked");
    // Ensures that the chat has queued the run and received its events before the client can send the next message.
    await host.outbox.forwardToChat();
    return { run: serializeRun(host), isNew };
  }

  /** Starts the published version. Idempotent for each `id`. With `wait`, resolves with the run's output. */
  async invoke(request: InvokeRequest): Promise<ToolResult> {
    const preparing = this.#host ? Promise.resolve(this.#host) : this.#prepareInvocation(request);
    this.#preparing = preparing;
    const host = await preparing;
    if ("ok" in host) return host;
    if (!request.wait) return { ok: true, value: { id: request.id } };
    await host.execution.waitUntil(() => isTerminal(host.execution.state.status));
    return toToolResult(host.execution.state);
  }

  async read(): Promise<RunJson | undefined> {
    return this.#host && serializeRun(this.#host);
  }

  async tree(): Promise<NodeRunRecord[] | undefined> {
    return this.#host && buildExecutionTree(this.#host.execution.state);
  }

  async nodeRun(id: string): Promise<NodeRunRecord | undefined> {
    const nodeRun = this.#host?.execution.state.nodeRuns.get(id);
    return nodeRun && buildNodeRunRecord(nodeRun);
  }

  async document(): Promise<AgentDocument | undefined> {
    return this.#host?.execution.state.header.document;
  }

  async events(after: number): Promise<ReadableStream<Uint8Array> | undefined> {
    return this.#host?.streamEvents(after);
  }

  async decide(approvalId: string, approve: boolean): Promise<{ run: RunJson } | "unknown" | "closed" | undefined> {
    const host = this.#host;
    if (!host) return undefined;
    const { execution } = host;
    // A nested run also accepts approval decisions directly, so it is authoritative for the order of concurrent
    // decisions.
    const source = execution.state.approvals.get(approvalId)?.source;
    if (source && typeof (await getRunStub(this.env, source.runId).decide(source.id, approve)) !== "object")
      return "closed";
    const outcome = execution.decideApproval(approvalId, approve);
    return outcome === "decided" || source ? { run: serializeRun(host) } : outcome;
  }

  async relay(report: ApprovalReport): Promise<void> {
    const execution = this.#host?.execution;
    if (execution) for (const eventData of deriveRelayedEvents(execution.state, report)) execution.record(eventData);
  }

  async stop(): Promise<RunJson | undefined> {
    await Promise.allSettled([this.#preparing]);
    const host = this.#host;
    if (!host) return undefined;
    await host.execution.stop();
    await Promise.all([host.outbox.stopChildren(), host.outbox.forwardToChat()]);
    return serializeRun(host);
  }

  async erase(): Promise<true | undefined> {
    const host = this.#host;
    if (!host) return undefined;
    await host.close();
    await this.ctx.storage.deleteAll();
    this.#host = undefined;
    // The row is deleted last, because the retention task uses it to find the run.
    await deleteRun(this.env.DB, host.execution.state.header.id);
    return true;
  }

  /** Makes a queued run recheck its position in the chat's queue. */
  async wake(): Promise<void> {
    void this.#host?.outbox.forwardToChat();
  }

  async dump(after?: StorageCursor): ReturnType<ExportableObject["dump"]> {
    return dumpChunk(this.ctx.storage, after);
  }

  async restore(chunk: StorageChunk): Promise<boolean> {
    if (!restoreChunk(this.ctx.storage, chunk)) return false;
    this.#host = this.#loadHost();
    await this.#host?.outbox.syncAfterRestore();
    this.#host?.resume();
    return true;
  }

  override async alarm(): Promise<void> {
    if (this.#host) this.#host.resume();
    else await this.ctx.storage.deleteAll();
  }

  #loadHost(): RunHost | undefined {
    const stored = this.ctx.storage.kv.get(RESTORING_KEY) ? undefined : this.#runLog.load();
    return stored && new this.#RunHost(this.env, this.ctx.storage, this.#runLog, stored.header, stored.events);
  }

  async #prepareInvocation(request: InvokeRequest): Promise<RunHost | ToolResult> {
    const prepared = await buildRunRequest(this.env, request);
    return "ok" in prepared ? prepared : this.#startRun(prepared);
  }

  #startRun(request: RunRequest): RunHost {
    if (this.#host) return this.#host;
    const header = { ...request, chatId: getChatId(request.input), startedAt: Date.now() };
    this.#host = new this.#RunHost(this.env, this.ctx.storage, this.#runLog, header, []);
    this.#runLog.writeHeader(header);
    this.#host.start();
    return this.#host;
  }
}

function serializeRun({ execution }: RunHost): RunJson {
  return JSON.stringify(buildRunRecord(execution.state));
}
