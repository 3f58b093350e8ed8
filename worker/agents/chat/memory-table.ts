import { AGENT_DEFAULTS } from "../document.ts";
import type { Message } from "../loop/message.ts";
import {
  type Exchange,
  type MemoryQuery,
  type MemoryWindow,
  measureSize,
  type Summary,
  stripToolCalls,
} from "../memory/exchange.ts";
import { trimExchanges } from "../memory/trim.ts";

/** Maximum characters per row. The row size limit is 2 MB, and a character uses up to three bytes. */
const MAX_ROW_LENGTH = 600_000;
const TOKENS_PER_SUMMARY = 50_000;

type Row = { position: number; id: string; messages: string };
type StoredExchange = Exchange & { position: number };

export const MEMORY_TABLES = `
  CREATE TABLE IF NOT EXISTS memory (
    position INTEGER PRIMARY KEY, node TEXT, id TEXT, chat TEXT, messages TEXT, UNIQUE (node, id));
  CREATE INDEX IF NOT EXISTS memory_in_order ON memory (node, position);
  CREATE TABLE IF NOT EXISTS summaries (node TEXT PRIMARY KEY, text TEXT, through INTEGER);`;

/**
 * Stores memory exchanges and summaries. Trimming applies on read and deletes no rows, so raising the limit restores
 * older exchanges.
 */
export class MemoryTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  saveExchange(node: string, exchange: Exchange, chatId?: string): void {
    this.#sql.exec(
      "INSERT INTO memory (node, id, chat, messages) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET messages = excluded.messages",
      node,
      exchange.id,
      chatId ?? null,
      serializeExchange(exchange),
    );
  }

  saveSummary(node: string, { text, through }: Summary): void {
    this.#sql.exec("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)", node, text.slice(0, MAX_ROW_LENGTH), through);
  }

  loadWindow(node: string, request: MemoryQuery): MemoryWindow {
    const [firstExchange] =
      request.trim === "drop_middle" ? this.#readExchanges(node, "ORDER BY position LIMIT 1") : [];
    const retained = trimExchanges(
      this.#readExchanges(node, "ORDER BY position DESC"),
      request.limit ?? AGENT_DEFAULTS.memoryLimit,
      firstExchange,
    );
    const exchanges = retained.map(({ id, messages }) => ({ id, messages }));
    if (!request.summarize) return { exchanges };

    const [summary] = this.#sql.exec<{ text: string; through: number }>("SELECT * FROM summaries WHERE node = ?", node);
    const retainedIds = new Set(retained.map(({ id }) => id));
    const messages: Message[] = [];
    let through = summary?.through ?? 0;
    let tokenCount = 0;
    for (const dropped of this.#readExchanges(node, "AND position > ? ORDER BY position", through)) {
      if (retainedIds.has(dropped.id)) continue;
      if (tokenCount > TOKENS_PER_SUMMARY) break;
      messages.push(...dropped.messages);
      tokenCount += measureSize(dropped.messages, "tokens");
      through = dropped.position;
    }
    return { exchanges, summary: summary?.text, unsummarized: messages.length > 0 ? { messages, through } : undefined };
  }

  /**
   * Deletes the exchanges of `chatId`, and the summaries, which may quote them. The next run regenerates the summaries.
   */
  deleteChatExchanges(chatId: string): void {
    this.#sql.exec("DELETE FROM summaries WHERE node IN (SELECT node FROM memory WHERE chat = ?)", chatId);
    this.#sql.exec("DELETE FROM memory WHERE chat = ?", chatId);
  }

  clear(): void {
    this.#sql.exec("DELETE FROM memory; DELETE FROM summaries");
  }

  *#readExchanges(node: string, clause: string, ...values: number[]): Generator<StoredExchange> {
    for (const row of this.#sql.exec<Row>(
      `SELECT position, id, messages FROM memory WHERE node = ? ${clause}`,
      node,
      ...values,
    )) {
      yield { ...row, messages: JSON.parse(row.messages) };
    }
  }
}

/**
 * Serializes `exchange` for storage. An exchange over `MAX_ROW_LENGTH` also exceeds most context windows, so it is
 * stored without tool calls and truncated.
 */
function serializeExchange(exchange: Exchange): string {
  const json = JSON.stringify(exchange.messages);
  if (json.length <= MAX_ROW_LENGTH) return json;
  return JSON.stringify(stripToolCalls(exchange).messages, (key, value) =>
    key === "text" ? value.slice(0, MAX_ROW_LENGTH / 6) : value,
  );
}
