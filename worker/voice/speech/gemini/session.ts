import type { Behavior, Content, LiveClientSetup } from "@google/genai";
import { isJsonObject, type Json } from "../../../graph/json.ts";
import type { ToolDefinition } from "../../../graph/tool.ts";
import { getBytesPerMs } from "../../audio/format.ts";
import type { ClassifierPrompt } from "../../director/classifier-prompt.ts";
import type { HistoryEntry } from "../../history.ts";
import { limitKeywords } from "../stt/keywords.ts";
import type { ReplyRequest, ReplySink, SpeechOptions, SpeechSession, ToolCall, Utterance } from "../types.ts";
import { buildVerbatimPrompt } from "../verbatim-prompt.ts";
import { type AudioQueryOptions, generateFromAudio } from "./audio-query.ts";
import type { ConnectionPool } from "./connection-pool.ts";
import { buildActivityMessages, convertUtteranceAudio, createSystemNote, toContents } from "./contents.ts";
import { ResponseReader } from "./response-reader.ts";
import { estimateUsage, toModelUsage } from "./usage.ts";

const TRANSCRIPTION_PROMPT: ClassifierPrompt = {
  instructions: "Write down the words spoken in the audio, verbatim, or nothing if there are none. Do not answer them.",
  schema: { type: "object", properties: { heard: { type: "string" } }, required: ["heard"] },
};
const RETRY_PROMPT = "The caller is waiting. Speak now.";

/**
 * Gemini Live session with one connection per reply, because Gemini cannot cancel a reply or remove it from its
 * context, and may ignore updated instructions. Each connection is configured with the node's prompt and tools and the
 * played history. Closing it cancels the reply and discards its context.
 */
export class GeminiSession implements SpeechSession {
  readonly #pool: ConnectionPool;
  readonly #model: string;
  readonly #audioQueryOptions: AudioQueryOptions;
  readonly #options: SpeechOptions;
  #utterance?: Utterance;

  constructor(pool: ConnectionPool, model: string, audioQueryOptions: AudioQueryOptions, options: SpeechOptions) {
    this.#pool = pool;
    this.#model = model;
    this.#audioQueryOptions = audioQueryOptions;
    this.#options = options;
  }

  pushAudio(utterance: Utterance): void {
    if (this.#utterance !== utterance) this.#pool.refill();
    this.#utterance = utterance;
    convertUtteranceAudio(utterance, this.#options.format);
  }

  async transcribe(utterance: Utterance, signal: AbortSignal): Promise<string> {
    const response = await this.classifyAudio(TRANSCRIPTION_PROMPT, [], utterance, signal);
    if (isJsonObject(response) && typeof response.heard === "string") return response.heard;
    throw new Error('Gemini transcription response has no string field "heard"');
  }

  classifyAudio(
    basePrompt: ClassifierPrompt,
    history: readonly HistoryEntry[],
    utterance: Utterance,
    signal: AbortSignal,
  ): Promise<Json> {
    const instructions = prependLanguage(
      this.#options.language(),
      appendKeywords(basePrompt.instructions, utterance.keywords),
    );
    const prompt = { ...basePrompt, instructions };
    const audio = convertUtteranceAudio(utterance, this.#options.format);
    return generateFromAudio(
      this.#audioQueryOptions,
      prompt,
      { history: history.length ? toContents(history) : [], audio },
      signal,
    );
  }

  /**
   * Generates a reply. If Gemini returns no output, which cannot be disabled, retries once with `RETRY_PROMPT` and then
   * throws.
   */
  async generateReply(request: ReplyRequest, sink: ReplySink, signal: AbortSignal): Promise<ToolCall[]> {
    const turns = toContents(request.history);
    if (!request.utterance && turns.at(-1)?.role === "model") turns.push(createSystemNote("Go on."));
    for (const contents of [turns, [...turns, createSystemNote(RETRY_PROMPT)]]) {
      const result = await this.#requestResponse(request, contents, sink, signal);
      if (result !== "declined") return result;
    }
    throw new Error("Gemini returned no audio or tool call in 2 attempts");
  }

  async synthesizeText(text: string, sink: ReplySink, signal: AbortSignal, language?: string): Promise<void> {
    await this.generateReply(
      { instructions: prependLanguage(language, buildVerbatimPrompt(text)), tools: [], history: [] },
      sink,
      signal,
    );
  }

  close(): void {
    this.#pool.close();
  }

  async #requestResponse(
    { instructions, tools, utterance }: ReplyRequest,
    turns: Content[],
    sink: ReplySink,
    signal: AbortSignal,
  ): Promise<ToolCall[] | "declined"> {
    const { format, onUsage } = this.#options;
    const setup: LiveClientSetup = {
      systemInstruction: { parts: [{ text: instructions }] },
      ...(tools.length > 0 && { tools: toFunctionDeclarations(tools) }),
      // With this option, `activityEnd` triggers the reply instead of the history's `turnComplete`.
      ...(utterance && { historyConfig: { initialHistoryInClientContent: true } }),
    };
    const activityMessages = utterance ? buildActivityMessages(convertUtteranceAudio(utterance, format)) : [];
    const audioMsIn = (utterance?.audio ?? []).reduce(
      (totalMs, { length }) => totalMs + length / getBytesPerMs(format),
      0,
    );
    const socket = await this.#pool.acquire(setup, signal);
    const reader = new ResponseReader(socket, format, sink);
    socket.ended.addEventListener("abort", () => {
      const counters = { charactersIn: JSON.stringify([setup, turns]).length, audioMsIn, audioMsOut: reader.audioMs };
      onUsage(reader.usage ? toModelUsage(this.#model, reader.usage) : estimateUsage(this.#model, counters));
    });
    for (const message of [{ clientContent: { turns, turnComplete: true } }, ...activityMessages]) socket.send(message);
    return reader.result;
  }
}

/** Prepends `language` to `instructions`. Live audio models use the instructions instead of a language code. */
function prependLanguage(language: string | undefined, instructions: string): string {
  return language ? `The call is in this language: ${language}.\n${instructions}` : instructions;
}

/** Appends `keywords` to `instructions`, because Gemini has no parameter for keyword hints. */
function appendKeywords(instructions: string, keywords: readonly string[] | undefined): string {
  const terms = limitKeywords(keywords);
  if (!terms.length) return instructions;
  return `${instructions}\nIf any of these terms is spoken, spell it this way: ${JSON.stringify(terms)}`;
}

function toFunctionDeclarations(tools: ToolDefinition[]): LiveClientSetup["tools"] {
  const functionDeclarations = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
    behavior: "BLOCKING" as Behavior,
  }));
  return [{ functionDeclarations }];
}
