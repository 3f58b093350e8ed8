import type { Tool, ToolDefinition } from "../../../graph/tool.ts";
import type { FixedLine, GeneratedLine, Line } from "../../engine/types.ts";
import type { HistoryEntry } from "../../history.ts";
import type { SpeechFallbackAdapter, SpeechOperation } from "../../speech/fallback-adapter.ts";
import { type LlmOptions, streamReply } from "../../speech/llm.ts";
import type { ReplyRequest, ToolCall } from "../../speech/types.ts";
import type { AudioServices } from "../session/audio-services.ts";
import { type ResolvedToolCall, SpeechHandle } from "./speech-handle.ts";

/** Maximum number of tool calls per turn. Later requests include no tools. */
const MAX_TOOL_CALLS = 8;

/** `utterance` is the turn being answered, if its transcript is not in `history` yet. */
export type ReplyContext = Pick<ReplyRequest, "history" | "utterance">;

export interface ReplyGeneratorOptions {
  /** Generates the replies of a call with no audio. */
  llm: LlmOptions;
  audio: AudioServices | undefined;
  listTools(tools: Tool[]): Promise<ToolDefinition[]>;
}

/** Generates lines: as speech when the call has audio, and otherwise as text. */
export class ReplyGenerator {
  readonly #options: ReplyGeneratorOptions;

  constructor(options: ReplyGeneratorOptions) {
    this.#options = options;
  }

  generateReply(line: Line, history: readonly HistoryEntry[]): SpeechHandle {
    if (line.kind === "fixed") return new SpeechHandle((reply, signal) => this.#synthesizeLine(line, reply, signal));
    const { llm, audio } = this.#options;
    return this.#createHandle(line, { history }, (request, reply, signal) =>
      audio
        ? audio.speech.runWithRetry(createReplyOperation(request, reply), signal)
        : streamReply(llm, request, (delta) => reply.text(delta), signal),
    );
  }

  /** Starts generating a reply before routing selects it. Failures are retried only after playback starts. */
  generatePreemptiveReply(line: GeneratedLine, context: ReplyContext, speech: SpeechFallbackAdapter): SpeechHandle {
    return this.#createHandle(line, context, (request, reply, signal) => {
      const operation = createReplyOperation(request, reply, reply.playbackStarted);
      return speech.runBestEffort("preemptive replies", operation, signal).catch((error: unknown) => {
        if (!reply.hasStartedPlayback) throw error;
        return speech.runWithRetry(operation, signal);
      });
    });
  }

  async #synthesizeLine(line: FixedLine, reply: SpeechHandle, signal: AbortSignal): Promise<ResolvedToolCall[]> {
    const { audio } = this.#options;
    if (audio && line.ttsText.trim()) await audio.ttsCache.synthesizeLine(line, reply, signal);
    else reply.text(line.text);
    return [];
  }

  #createHandle(
    { instructions, tools, language }: GeneratedLine,
    context: ReplyContext,
    generate: (request: ReplyRequest, reply: SpeechHandle, signal: AbortSignal) => Promise<ToolCall[]>,
  ): SpeechHandle {
    const { history, utterance } = context;
    const turn = utterance ? [] : history.slice(history.findLastIndex(({ role }) => role === "caller") + 1);
    const canUseTools = tools.length > 0 && turn.filter(({ role }) => role === "tool").length < MAX_TOOL_CALLS;
    return new SpeechHandle(async (reply, signal) => {
      const definitions = canUseTools ? await this.#options.listTools(tools) : [];
      signal.throwIfAborted();
      const toolCalls = await generate({ instructions, language, tools: definitions, ...context }, reply, signal);
      if (!canUseTools) return [];
      return toolCalls.map((call) => ({ ...call, definition: definitions.find(({ name }) => name === call.name) }));
    });
  }
}

function createReplyOperation(
  request: ReplyRequest,
  reply: SpeechHandle,
  committed?: Promise<void>,
): SpeechOperation<ToolCall[]> {
  return (session, signal, resetStallTimeout) => {
    reply.restart();
    if (request.utterance) session.pushAudio(request.utterance, request.history);
    const audio = (bytes: Uint8Array): void => {
      resetStallTimeout();
      reply.audio(bytes);
    };
    return session.generateReply(request, { audio, text: (delta) => reply.text(delta), committed }, signal);
  };
}
