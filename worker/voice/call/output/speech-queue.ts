import { raceWithAbort } from "../../../primitives/abortable.ts";
import type { Condition } from "../../../primitives/condition.ts";
import { type AudioFormat, getBytesPerMs } from "../../audio/format.ts";
import type { Transport } from "../../carriers/transport.ts";
import type { GeneratedLine, Line } from "../../engine/types.ts";
import type { HistoryEntry } from "../../history.ts";
import { findClauseStartMs, type SynthesizedLine, truncateToWords } from "./alignment.ts";
import { Playback } from "./playback.ts";
import type { ResolvedToolCall, SpeechHandle } from "./speech-handle.ts";

/** Remaining-audio threshold for `isFinishing`. Includes the lag of the last mark behind playback. */
const FINISHING_MS = 600;

export interface QueuedLine {
  line: Line;
  reply?: SpeechHandle;
  isFiller?: boolean;
  /** Whether playback of this line had started when the transport disconnected. */
  isReplay?: boolean;
}

export interface ActiveLine extends QueuedLine {
  id: string;
  reply: SpeechHandle;
  playback: Playback;
  transport: Transport;
  /** Aborts with a `StopReason`. */
  stop: AbortController;
  /** Whether the line made tool calls. If so, it is never replayed, to avoid executing them twice. */
  hasToolCalls?: boolean;
  /** Number of times the line was resumed after a pause. */
  resumeCount: number;
}

type StopReason = "interrupted" | "disconnected" | "reset";
type AgentEntry = HistoryEntry & { role: "agent" };

export interface SpeechQueueHandlers {
  /** Starts generating `line`. `previous` is the history entry of the line that plays immediately before it. */
  generateReply(line: Line, previous?: HistoryEntry): SpeechHandle;
  /** Resolves to a function that applies the results, which is called once the line has played. */
  runToolCalls(line: GeneratedLine, toolCalls: ResolvedToolCall[]): Promise<() => void>;
  onPlaybackStarted(isFiller: boolean): void;
  /** Called when `line` ends. `entry` contains only the words that were played. */
  onLinePlayed(line: Line, entry: AgentEntry, isInterrupted: boolean): void;
  onError(line: Line, error: unknown): void;
}

/** Plays lines one at a time. Only the `TurnController` pauses, resumes and interrupts it. */
export class SpeechQueue {
  activeLine?: ActiveLine;
  readonly #format: AudioFormat | undefined;
  readonly #changed: Condition;
  readonly #handlers: SpeechQueueHandlers;
  #transport?: Transport;
  #queue: QueuedLine[] = [];
  #isPaused = false;
  #isClosed = false;

  /** `format` is undefined on a call with no audio. */
  constructor(format: AudioFormat | undefined, changed: Condition, handlers: SpeechQueueHandlers) {
    this.#format = format;
    this.#changed = changed;
    this.#handlers = handlers;
  }

  get isIdle(): boolean {
    return !this.activeLine && this.#queue.length === 0;
  }

  get isPlaying(): boolean {
    return this.activeLine?.playback.isPlaying ?? false;
  }

  /** Whether at most `FINISHING_MS` of the agent's output remains. Users often begin to answer in that interval. */
  get isFinishing(): boolean {
    return this.remainingMs <= FINISHING_MS;
  }

  /**
   * The duration of the audio after the last echoed mark. Infinite if lines are queued or `playback.wasPlayed` is
   * false.
   */
  get remainingMs(): number {
    const playback = this.activeLine?.playback;
    if (this.hasQueuedLines || !playback?.wasPlayed) return Number.POSITIVE_INFINITY;
    return playback.durationMs - playback.positionMs;
  }

  get hasQueuedLines(): boolean {
    return this.#queue.length > 0;
  }

  /** Whether a node's question is still waiting to play for the first time. */
  get hasUnplayedPrompt(): boolean {
    return this.#queue.some(({ line, isReplay }) => line.isPrompt && !isReplay);
  }

  /** The lines that a restored call must still play. */
  get pendingLines(): Line[] {
    const active = this.activeLine && !this.activeLine.hasToolCalls ? [this.activeLine] : [];
    return [...active, ...this.#queue].filter(({ isFiller }) => !isFiller).map(({ line }) => line);
  }

  /**
   * Sets the transport. Lines stay queued while it is undefined, and a line interrupted by a disconnect is replayed
   * from its start.
   */
  setTransport(transport: Transport | undefined): void {
    if (this.#isClosed) return;
    this.#transport = transport;
    this.#stopActiveLine("disconnected");
    this.#playNext();
  }

  enqueueLines(lines: QueuedLine[], isFirst = false): void {
    if (this.#isClosed) return;
    this.#queue = isFirst ? [...lines, ...this.#queue] : [...this.#queue, ...lines];
    this.#playNext();
  }

  /** Pauses the queue. If `pausesPlayback` is true, also pauses the active line, even with `bargeIn: false`. */
  pause(pausesPlayback: boolean): void {
    this.#isPaused = true;
    const playback = this.activeLine?.playback;
    if (this.#format && (pausesPlayback || !playback?.hasStarted)) playback?.pause();
  }

  /** Continues a paused line from the start of the clause at which it was paused. */
  resume(): void {
    this.#isPaused = false;
    this.#resumePlayback();
    this.#playNext();
  }

  /** Pauses the queue and ends the active line, unless it has `bargeIn: false` and has started to play. */
  interrupt(): void {
    this.#isPaused = true;
    for (const queued of this.#queue) cancelReply(queued);
    if (!this.activeLine || !this.#format) return;
    if (this.activeLine.line.bargeIn || !this.activeLine.playback.hasStarted) this.#stopActiveLine("interrupted");
    else this.#resumePlayback();
  }

  /**
   * Replaces the active and queued lines with `lines`, without calling handlers for the removed lines. The queue is
   * paused.
   */
  reset(lines: Line[]): void {
    this.#isPaused = true;
    this.#stopActiveLine("reset");
    this.activeLine = undefined;
    this.discardLines(() => true);
    this.enqueueLines(lines.map((line) => ({ line })));
  }

  discardLines(predicate: (queued: QueuedLine) => boolean | undefined): void {
    for (const queued of this.#queue.filter(predicate)) cancelReply(queued);
    this.#queue = this.#queue.filter((queued) => !predicate(queued));
    this.#changed.notify();
  }

  /** Discards filler lines, except one that is already playing. */
  discardFiller(): void {
    const { isFiller, playback } = this.activeLine ?? {};
    if (isFiller && this.#format && (!playback?.hasStarted || playback.isPaused)) this.#stopActiveLine("interrupted");
    this.discardLines((queued) => queued.isFiller);
  }

  close(): void {
    this.#isClosed = true;
    this.#stopActiveLine("interrupted");
    this.#transport = undefined;
    this.discardLines(() => true);
  }

  #stopActiveLine(reason: StopReason): void {
    this.activeLine?.stop.abort(reason);
    this.activeLine?.reply.cancel();
    this.activeLine?.playback.pause();
    this.#changed.notify();
  }

  #resumePlayback(): void {
    const active = this.activeLine;
    if (!active?.playback.isPaused || active.stop.signal.aborted || !this.#format) return;
    if (active.playback.hasStarted) active.resumeCount++;
    active.playback.resume(findClauseStartMs(toSynthesizedLine(active, this.#format), active.playback.positionMs));
    this.#changed.notify();
  }

  #playNext(): void {
    const [queued] = this.#queue;
    if (queued && !this.activeLine && !this.#isPaused) {
      queued.reply ??= this.#handlers.generateReply(queued.line);
      if (this.#transport) void this.#playLine(this.#activateLine(queued, queued.reply, this.#transport));
    }
    this.#changed.notify();
  }

  #activateLine(queued: QueuedLine, reply: SpeechHandle, transport: Transport): ActiveLine {
    const id = crypto.randomUUID().slice(0, 8);
    const playback = new Playback({
      transport,
      id,
      bytesPerMs: this.#format ? getBytesPerMs(this.#format) : 0,
      onStarted: () => this.#handlers.onPlaybackStarted(Boolean(queued.isFiller)),
    });
    this.#queue.shift();
    this.activeLine = { ...queued, id, reply, playback, transport, stop: new AbortController(), resumeCount: 0 };
    return this.activeLine;
  }

  async #playLine(active: ActiveLine): Promise<void> {
    const { line, reply, playback, stop } = active;
    reply.startPlayback((audio) => playback.pushAudio(audio));
    let toolResults: Promise<() => void> | undefined;
    let failure: { error: unknown } | undefined;
    try {
      const toolCalls = await raceWithAbort(reply.done, stop.signal);
      // Wait while playback is paused: if the user interrupts the line, its tools must not run.
      if (playback.isPaused) await this.#changed.waitUntil(() => !playback.isPaused || stop.signal.aborted);
      stop.signal.throwIfAborted();
      const entry: AgentEntry = { role: "agent", text: reply.transcript.trim() };
      if (entry.text) this.#sendCaption(active, entry);
      if (toolCalls.length && line.kind === "generated") {
        active.hasToolCalls = true;
        toolResults = this.#handlers.runToolCalls(line, toolCalls).catch((error: unknown) => () => {
          failure = { error };
        });
      } else {
        this.#prepareNext(entry);
      }
      await raceWithAbort(playback.waitForPlayout(), stop.signal);
      stop.signal.throwIfAborted();
      if (entry.text) this.#handlers.onLinePlayed(line, entry, false);
    } catch (error) {
      if (stop.signal.aborted) this.#handleStop(active);
      else failure = { error };
    }
    const applyToolResults = toolResults && (await toolResults);
    if (this.activeLine !== active) return;
    applyToolResults?.();
    this.activeLine = undefined;
    if (failure) this.#handlers.onError(line, failure.error);
    this.#playNext();
  }

  #sendCaption({ id, line, playback, transport, isFiller }: ActiveLine, entry: AgentEntry): void {
    const textOnly = !playback.hasStarted && {
      unvoiced: true,
      spoken: line.kind === "fixed" ? line.ttsText : undefined,
    };
    transport.caption?.({ id, ...entry, ...textOnly });
    if (textOnly) this.#handlers.onPlaybackStarted(Boolean(isFiller));
  }

  #prepareNext(previous: AgentEntry): void {
    const [next] = this.#queue;
    if (next && !this.#isPaused)
      next.reply ??= this.#handlers.generateReply(next.line, previous.text ? previous : undefined);
  }

  #handleStop(active: ActiveLine): void {
    const { id, line, reply, playback, transport, stop, isFiller, hasToolCalls } = active;
    const isReset = this.activeLine !== active;
    const fraction = playback.wasPlayed && !isReset ? playback.playedMs / playback.durationMs : 0;
    const text = truncateToWords(reply.transcript.trim(), fraction);
    if (playback.hasStarted) transport.caption?.({ id, role: "agent", text });
    if (text) this.#handlers.onLinePlayed(line, { role: "agent", text }, true);
    if (isReset || isFiller || hasToolCalls || this.#isClosed) return;
    if (!playback.wasPlayed || stop.signal.reason === "disconnected") {
      this.#queue.unshift({ line, isReplay: playback.wasPlayed });
    }
  }
}

export function toSynthesizedLine({ line, reply, playback }: ActiveLine, format: AudioFormat): SynthesizedLine {
  const text = line.kind === "fixed" && reply.isComplete ? line.ttsText : reply.transcript;
  return { text: text.trim(), audio: playback.getAudio(), format };
}

function cancelReply(queued: QueuedLine): void {
  queued.reply?.cancel();
  queued.reply = undefined;
}
