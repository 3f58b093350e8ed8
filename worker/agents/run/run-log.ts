import { joinChunks, splitIntoChunks } from "../../durable/chunks.ts";
import { assertSupportedFormat, FORMAT_VERSION } from "../../graph/format.ts";
import type { RunEvent } from "./events.ts";
import type { RunHeader } from "./state.ts";

const KEY_PREFIX = "log:";
const KEY_DIGIT_COUNT = 9;

/** An append-only log of JSON lines: the run header, then one line per commit. */
export class RunLog {
  readonly #kv: SyncKvStorage;
  #chunkCount = 0;

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
  }

  load(): { header: RunHeader; events: RunEvent[] } | undefined {
    const chunks = [...this.#kv.list<string>({ prefix: KEY_PREFIX })];
    this.#chunkCount = chunks.length;
    const [header, ...commits] = (joinChunks(chunks).get(KEY_PREFIX) ?? "").split("\n").slice(0, -1);
    if (!header) return undefined;
    const { format, ...fields } = JSON.parse(header);
    assertSupportedFormat("The run", { format });
    return { header: fields, events: commits.flatMap((line) => JSON.parse(line)) };
  }

  writeHeader(header: RunHeader): void {
    this.#writeLine({ format: FORMAT_VERSION, ...header });
  }

  append(events: RunEvent[]): void {
    this.#writeLine(events);
  }

  /**
   * Appends `entry` as one log line. Writes with no `await` between them share one transaction, so each line is stored
   * atomically.
   */
  #writeLine(entry: object): void {
    const keyFormat = { prefix: KEY_PREFIX, digitCount: KEY_DIGIT_COUNT, firstIndex: this.#chunkCount };
    const chunks = splitIntoChunks(`${JSON.stringify(entry)}\n`, keyFormat);
    for (const [key, chunk] of chunks) this.#kv.put(key, chunk);
    this.#chunkCount += chunks.length;
  }
}
