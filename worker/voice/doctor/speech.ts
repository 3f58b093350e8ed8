import type { Env } from "../../env.ts";
import { isJsonObject } from "../../graph/json.ts";
import { raceWithAbort } from "../../primitives/abortable.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import { CHANNEL_FORMATS } from "../call/call-config.ts";
import { isVerbatim } from "../call/output/tts-cache.ts";
import { DEFAULT_TIMEOUT_MS } from "../director/decide-turn.ts";
import { createLlmClassifier } from "../director/llm-classifier.ts";
import type { HistoryEntry } from "../history.ts";
import { createProvider } from "../speech/providers.ts";
import { getTextModel, type ProviderConfig } from "../speech/settings.ts";
import type { ReplySink, SpeechSession } from "../speech/types.ts";
import type { CheckResult } from "./check.ts";

const TEST_LINE = "The line is clear today.";
export const TEST_FORMAT = CHANNEL_FORMATS.phone;
const CODE_WORD = "marmalade";
const LONG_HISTORY_TURN_COUNT = 10;
const TRANSCRIPT_PROMPT = {
  instructions: "Judge the caller's last turn. heard: their words, verbatim.",
  schema: {
    type: "object",
    properties: { heard: { type: "string" } },
    required: ["heard"],
    additionalProperties: false,
  },
};

/** Synthesized speech in `TEST_FORMAT`, which other checks use as caller audio. */
export interface SpeechSample {
  audio: Uint8Array[];
  text: string;
}

interface Observations {
  notes: string[];
  warnings: string[];
}

class RecordingSink implements ReplySink {
  readonly chunks: Uint8Array[] = [];
  /** Resolves with the ms from construction to the first audio. */
  readonly firstAudio = Promise.withResolvers<number>();
  readonly #createdAt = Date.now();
  transcript = "";

  audio(bytes: Uint8Array): void {
    this.chunks.push(bytes);
    this.firstAudio.resolve(Date.now() - this.#createdAt);
  }

  text(delta: string): void {
    this.transcript += delta;
  }
}

/**
 * Sends each request type of a phone call through the production adapter. The provider's synthesis of `TEST_LINE` is
 * used as caller audio and passed to `onSample`.
 */
export async function checkSpeech(
  env: Env,
  config: ProviderConfig,
  timeoutSignal: AbortSignal,
  onSample: (sample: SpeechSample) => void,
): Promise<CheckResult> {
  const provider = createProvider(env, config);
  if (provider.missingEnvVar) throw new Error(`The environment variable ${provider.missingEnvVar} is not set.`);
  const dropController = new AbortController();
  const signal = AbortSignal.any([timeoutSignal, dropController.signal]);
  const runStep = <Result>(name: string, promise: Promise<Result>): Promise<Result> =>
    raceWithAbort(promise, signal).catch((error: unknown) => {
      throw new Error(`${name} failed: ${getErrorMessage(error)}`);
    });
  const onDrop = (cause: Error): void => dropController.abort(cause);
  const options = { env, format: TEST_FORMAT, language: () => undefined, onUsage: () => {}, onDrop };
  const session = await runStep("Connecting", provider.connect(options, signal));
  try {
    const line = new RecordingSink();
    await runStep("Speech synthesis", session.synthesizeText(TEST_LINE, line, signal));
    if (!line.chunks.length) throw new Error("Speech synthesis failed: the provider returned no audio");
    onSample({ audio: line.chunks, text: line.transcript });
    const utterance = { audio: line.chunks, keywords: ["Callsheet"] };
    session.pushAudio(utterance, []);
    const [transcript, canClassifyAudio] = await Promise.all([
      runStep("Transcription", session.transcribe(utterance, signal)),
      session.classifyAudio?.(TRANSCRIPT_PROMPT, [], utterance, signal).then(isJsonObject, () => false),
    ]);
    if (!transcript.trim()) throw new Error("Transcription failed: the transcript was empty");

    await runStep("Reply cancellation", cancelReply(session, signal));
    const history: HistoryEntry[] = [{ role: "caller", text: transcript }];
    const instructions = "Reply in one short sentence. If you have been given or have said a code word, repeat it.";
    const turn = provider.supportsAudioClassification ? { history: [], utterance } : { history };
    const reply = new RecordingSink();
    const [director] = await Promise.all([
      config.provider === "cascade" ? timeDirector(env, getTextModel(config), history, signal) : undefined,
      runStep("Reply generation", session.generateReply({ instructions, tools: [], ...turn }, reply, signal)),
    ]);
    if (!reply.chunks.length) throw new Error("Reply generation failed: the provider returned no audio");
    if (reply.transcript.toLowerCase().includes(CODE_WORD)) {
      throw new Error("Content of a cancelled reply appeared in the next reply");
    }

    const notes = [
      `It spoke, transcribed and replied. First audio of a line took ${await line.firstAudio.promise} ms.`,
    ];
    if (config.provider === "openai") {
      const name = `Reply generation after ${LONG_HISTORY_TURN_COUNT} turns`;
      await runStep(name, replyAfterLongHistory(session, signal));
      notes.push(`A reply after ${LONG_HISTORY_TURN_COUNT} turns had audio.`);
    }
    const warnings = [
      !isVerbatim(TEST_LINE, line.transcript) && `It read "${TEST_LINE}" as "${line.transcript}".`,
      !isVerbatim(line.transcript, transcript) && `It transcribed "${line.transcript}" as "${transcript}".`,
      canClassifyAudio === false && "The Director cannot classify audio, so each turn waits for a transcript.",
      ...(director?.warnings ?? []),
    ].filter(Boolean);
    if (warnings.length) return { status: "warning", detail: warnings.join(" ") };
    return { status: "ok", detail: [...notes, ...(director?.notes ?? [])].join(" ") };
  } finally {
    session.close();
  }
}

/** Starts a reply that contains `CODE_WORD`, and cancels it at its first audio. */
async function cancelReply(session: SpeechSession, signal: AbortSignal): Promise<void> {
  const sink = new RecordingSink();
  const cancelController = new AbortController();
  const request = { instructions: `Say "The code word is ${CODE_WORD}."`, tools: [], history: [] };
  await Promise.race([
    session.generateReply(request, sink, AbortSignal.any([signal, cancelController.signal])),
    sink.firstAudio.promise,
  ]);
  cancelController.abort();
}

/**
 * Measures the classifier latency of `model` during a reply. A cascade runs the Director concurrently with preemptive
 * generation, often on the same binding.
 */
async function timeDirector(
  env: Env,
  model: string,
  history: HistoryEntry[],
  signal: AbortSignal,
): Promise<Observations> {
  const startedAt = Date.now();
  const decision = await createLlmClassifier(
    env,
    { model },
    history,
  )(TRANSCRIPT_PROMPT, signal).catch((error: unknown) => {
    throw new Error(`The Director request failed during a concurrent reply: ${getErrorMessage(error)}`);
  });
  if (!isJsonObject(decision))
    throw new Error(`The Director request failed during a concurrent reply: ${model} returned no JSON object`);
  const elapsedMs = Date.now() - startedAt;
  const summary = `The Director took ${elapsedMs} ms during a concurrent reply, and its timeout is ${DEFAULT_TIMEOUT_MS} ms.`;
  if (elapsedMs <= DEFAULT_TIMEOUT_MS) return { notes: [summary], warnings: [] };
  return { notes: [], warnings: [`${summary} Turns that time out are decided by the rules alone.`] };
}

/**
 * Verifies that a reply after a long `history` contains audio. Realtime models reportedly return only text when the
 * history's agent turns are text, as in a real call.
 */
async function replyAfterLongHistory(session: SpeechSession, signal: AbortSignal): Promise<void> {
  const history = Array.from({ length: LONG_HISTORY_TURN_COUNT }, (_, index): HistoryEntry[] => [
    { role: "agent", text: `What is item ${index + 1} of your order?` },
    { role: "caller", text: `A box of ${index + 2} pencils.` },
  ]).flat();
  const sink = new RecordingSink();
  await session.generateReply({ instructions: "Reply in one short sentence.", tools: [], history }, sink, signal);
  if (!sink.chunks.length) throw new Error("the provider returned no audio");
}
