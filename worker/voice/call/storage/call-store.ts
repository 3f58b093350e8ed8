import { AlarmScheduler } from "../../../durable/alarm-scheduler.ts";
import { formatKeyIndex, joinChunks, splitIntoChunks } from "../../../durable/chunks.ts";
import type { CompletionSet } from "../../../durable/outbox.ts";
import type { Env } from "../../../env.ts";
import { assertSupportedFormat } from "../../../graph/format.ts";
import type { JsonObject } from "../../../graph/json.ts";
import { decryptValue, encryptValue } from "../../../outbound/secrets.ts";
import { SerialQueue } from "../../../primitives/serial-queue.ts";
import type { CallEvent } from "../../record.ts";
import { type CallConfig, hasSensitiveVariables } from "../call-config.ts";
import { type CallSnapshot, EMPTY_SNAPSHOT } from "./call-log.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { migrateCallConfig, migrateCallState } from "./migration.ts";

const CALL_FORMAT_VERSION = 2;
const KEY_DIGIT_COUNT = 7;
/**
 * Write options that bypass the output gate, which would block WebSocket sends, including audio, until the write is
 * replicated.
 */
const UNCONFIRMED = { allowUnconfirmed: true };

/** Persisted call state: a checkpoint for an active call, or a snapshot without sensitive values for an ended call. */
export type StoredCallState = { ringing: JsonObject } | { checkpoint: Checkpoint } | { finalState: CallSnapshot };

export interface StoredCall {
  config: CallConfig;
  events: CallEvent[];
  state: StoredCallState;
}

/** A call's storage: its configuration, its append-only log, its latest state and its completed post-call tasks. */
export class CallStore {
  readonly alarms = new AlarmScheduler<"ringing" | "watchdog" | "post-call">((timestamp) =>
    this.#storage.setAlarm(timestamp, UNCONFIRMED),
  );
  /** The names of the completed post-call tasks. `add` resolves once the name is durably stored. */
  readonly completedTasks: CompletionSet = {
    has: (name) => this.#completedTaskNames.includes(name),
    add: async (name) => {
      this.#completedTaskNames.push(name);
      await this.#writes.enqueue(() => this.#put({ completed: JSON.stringify(this.#completedTaskNames) }));
      await this.#storage.sync();
    },
  };
  readonly #storage: DurableObjectStorage;
  readonly #env: Env;
  readonly #writes = new SerialQueue();
  #isEncrypted = false;
  #isDeleted = false;
  /** The stored log, with one batch per write that appended events. */
  #batches: CallEvent[][] = [];
  #completedTaskNames: string[] = [];

  constructor(storage: DurableObjectStorage, env: Env) {
    this.#storage = storage;
    this.#env = env;
  }

  async read(): Promise<StoredCall | undefined> {
    const texts = joinChunks(await this.#storage.list<string>({ prefix: "call/" }));
    const [configJson, storedState] = [texts.get("call/setup/"), texts.get("call/progress/")];
    if (!configJson || !storedState) return;
    const storedConfig: JsonObject = JSON.parse(configJson);
    assertSupportedFormat("The call", storedConfig, CALL_FORMAT_VERSION);
    const config = migrateCallConfig(storedConfig) as unknown as CallConfig;
    this.#batches = [...texts].filter(([prefix]) => prefix.startsWith("call/log/")).map(([, text]) => JSON.parse(text));
    this.#completedTaskNames = JSON.parse(texts.get("call/completed/") ?? "[]");
    this.#isEncrypted = hasSensitiveVariables(config.document);
    // If the key was changed during the call, the call cannot continue, but its log still yields a record.
    const text = this.#isEncrypted ? await decryptValue(this.#env, storedState).catch(() => undefined) : storedState;
    const state: StoredCallState = text
      ? (migrateCallState(JSON.parse(text)) as StoredCallState)
      : { finalState: EMPTY_SNAPSHOT };
    if ("checkpoint" in state) assertSupportedFormat("The call", state.checkpoint, CALL_FORMAT_VERSION);
    // The next state is written in the current format. An older release detects that from `config.format`.
    if (storedConfig.format !== config.format) this.writeConfig(config);
    return { config, events: this.#batches.flat(), state };
  }

  writeConfig(config: CallConfig): void {
    this.#isEncrypted = hasSensitiveVariables(config.document);
    void this.#writes.enqueue(() => this.#put({ setup: JSON.stringify(config) }));
  }

  /** Writes `events` and `state` together, so that they remain consistent. */
  write(events: CallEvent[], state: StoredCallState): Promise<void> {
    const [log, text] = [[...events], JSON.stringify(state)];
    return this.#writes.enqueue(async () => {
      const { batches, texts } = this.#diffBatches(log);
      await this.#put({ progress: this.#isEncrypted ? await encryptValue(this.#env, text) : text, ...texts });
      this.#batches = batches;
    });
  }

  async flush(): Promise<void> {
    await this.#writes.drain();
    await this.#storage.sync();
  }

  /** Deletes all stored data and the alarm. Later writes are ignored. */
  async deleteAll(): Promise<void> {
    this.#isDeleted = true;
    await this.#writes.enqueue(() => this.#storage.deleteAll());
    this.alarms.reset();
  }

  /** Returns the batches to write: the new events, and any stored batch with an event that has since been redacted. */
  #diffBatches(log: CallEvent[]): { batches: CallEvent[][]; texts: Record<string, string> } {
    const batches: CallEvent[][] = [];
    const texts: Record<string, string> = {};
    for (let startIndex = 0; startIndex < log.length;) {
      const stored = this.#batches[batches.length];
      const isCurrent = stored?.every((event, index) => event === log[startIndex + index]);
      const batch = stored && isCurrent ? stored : log.slice(startIndex, stored && startIndex + stored.length);
      if (!isCurrent) texts[`log/${formatKeyIndex(startIndex, KEY_DIGIT_COUNT)}`] = JSON.stringify(batch);
      batches.push(batch);
      startIndex += batch.length;
    }
    return { batches, texts };
  }

  async #put(texts: Record<string, string>): Promise<void> {
    if (this.#isDeleted) return;
    const chunks = Object.fromEntries(
      Object.entries(texts).flatMap(([name, text]) =>
        splitIntoChunks(text, { prefix: `call/${name}/`, digitCount: KEY_DIGIT_COUNT }),
      ),
    );
    const storedChunks = await Promise.all(
      Object.keys(texts).map((name) =>
        this.#storage.list({ prefix: `call/${name}/`, start: `call/${name}/${formatKeyIndex(1, KEY_DIGIT_COUNT)}` }),
      ),
    );
    const staleKeys = storedChunks.flatMap((stored) => [...stored.keys()]).filter((key) => !(key in chunks));
    await Promise.all([
      staleKeys.length && this.#storage.delete(staleKeys, UNCONFIRMED),
      this.#storage.put(chunks, UNCONFIRMED),
    ]);
  }
}
