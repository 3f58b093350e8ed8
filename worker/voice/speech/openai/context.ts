import { Buffer } from "node:buffer";
import type { ConversationItem, RealtimeClientEvent } from "openai/resources/realtime/realtime";
import type { HistoryEntry } from "../../history.ts";
import type { Utterance } from "../types.ts";

/**
 * Maximum number of history entries replayed individually on a new connection. Older entries are merged into one item,
 * because each item adds about 27 ms.
 */
const MAX_REPLAYED_ENTRIES = 10;

interface TurnAudio {
  utterance?: Utterance;
  /** Number of frames in the items in `ids`. */
  sentCount: number;
  ids: string[];
  /** IDs of items that end mid-speech. Each is referenced only by the request that created it. */
  provisionalIds: string[];
}

/**
 * The conversation items of one connection: the history as text, and the current turn as audio. Responses reference
 * their input items and add none, so an unplayed reply cannot become history. Ids are generated here, so no request
 * waits for an acknowledgement.
 */
export class RealtimeContext {
  readonly #sendEvent: (event: RealtimeClientEvent) => void;
  readonly #itemIds = new Map<HistoryEntry, string[]>();
  #turn: TurnAudio = { sentCount: 0, ids: [], provisionalIds: [] };
  #idCount = 0;

  constructor(sendEvent: (event: RealtimeClientEvent) => void) {
    this.#sendEvent = sendEvent;
  }

  /** Deletes the previous turn's audio, and the items of entries that are no longer in `history`. */
  beginTurn(utterance: Utterance, history: readonly HistoryEntry[]): void {
    if (this.#turn.utterance === utterance) return;
    const retained = new Set(history);
    const staleEntries = [...this.#itemIds].filter(([entry]) => !retained.has(entry));
    for (const [entry] of staleEntries) this.#itemIds.delete(entry);
    for (const id of [...this.#turn.ids, ...this.#turn.provisionalIds, ...staleEntries.flatMap(([, ids]) => ids)]) {
      this.#sendEvent({ type: "conversation.item.delete", item_id: id });
    }
    this.#turn = { utterance, sentCount: 0, ids: [], provisionalIds: [] };
    this.#insertHistory(history);
  }

  buildItemReferences(history: readonly HistoryEntry[], utterance?: Utterance): ConversationItem[] {
    this.#insertHistory(history);
    const ids = history.flatMap((entry) => this.#itemIds.get(entry) ?? []);
    if (utterance) ids.push(...this.#uploadAudio(utterance));
    return ids.map((id) => ({ type: "item_reference", id }) as unknown as ConversationItem);
  }

  /**
   * Like `buildItemReferences`, but merges the history up to the last agent line into one user message, so no item is
   * assistant text.
   */
  buildFoldedInput(history: readonly HistoryEntry[], utterance?: Utterance): ConversationItem[] {
    const foldedCount = history.findLastIndex(({ role }) => role === "agent") + 1;
    if (foldedCount === 0) return this.buildItemReferences(history, utterance);
    const content = [{ type: "input_text" as const, text: foldHistory(history.slice(0, foldedCount)) }];
    // An entry that is stored inside another entry's item has no id, so the remaining entries are sent inline too.
    const remaining = history.slice(foldedCount).flatMap((entry) => toItems(entry, `call_${++this.#idCount}`));
    return [{ type: "message", role: "user", content }, ...remaining, ...this.buildItemReferences([], utterance)];
  }

  /** Creates one item for each segment between pauses, so that no word is split across two items. */
  #uploadAudio(utterance: Utterance): string[] {
    const turn = this.#turn;
    if (turn.sentCount === utterance.audio.length) return turn.ids;
    const audio = Buffer.concat(utterance.audio.slice(turn.sentCount)).toString("base64");
    const id = this.#createItem({ type: "message", role: "user", content: [{ type: "input_audio", audio }] });
    if (utterance.endsInSpeech) {
      turn.provisionalIds.push(id);
      return [...turn.ids, id];
    }
    turn.sentCount = utterance.audio.length;
    turn.ids.push(id);
    return turn.ids;
  }

  #insertHistory(history: readonly HistoryEntry[]): void {
    const newEntries = history.filter((entry) => !this.#itemIds.has(entry));
    const olderEntries = newEntries.splice(0, Math.max(0, newEntries.length - MAX_REPLAYED_ENTRIES));
    const createFoldedEntry = (): HistoryEntry => ({ role: "caller", text: foldHistory(olderEntries) });
    for (const [index, entry] of olderEntries.entries())
      this.#itemIds.set(entry, index ? [] : this.#createEntryItems(createFoldedEntry()));
    for (const entry of newEntries) this.#itemIds.set(entry, this.#createEntryItems(entry));
  }

  #createEntryItems(entry: HistoryEntry): string[] {
    return toItems(entry, `call_${++this.#idCount}`).map((item) => this.#createItem(item));
  }

  #createItem(item: ConversationItem): string {
    const id = `ours_${++this.#idCount}`;
    this.#sendEvent({ type: "conversation.item.create", item: { ...item, id } });
    return id;
  }
}

function foldHistory(history: readonly HistoryEntry[]): string {
  return `A record of this call: ${JSON.stringify(history)}`;
}

function toItems(entry: HistoryEntry, callId: string): ConversationItem[] {
  if (entry.role === "tool") {
    return [
      { type: "function_call", call_id: callId, name: entry.name, arguments: JSON.stringify(entry.args) },
      { type: "function_call_output", call_id: callId, output: entry.result },
    ];
  }
  return entry.role === "agent"
    ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: entry.text }] }]
    : [{ type: "message", role: "user", content: [{ type: "input_text", text: entry.text }] }];
}
