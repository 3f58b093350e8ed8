import { raceWithAbort } from "../../../../worker/primitives/abortable.ts";
import type { ClassifierPrompt } from "../../../../worker/voice/director/classifier-prompt.ts";
import type { StreamingStt, SttStreamOptions } from "../../../../worker/voice/speech/stt/types.ts";
import type {
  ReplyRequest,
  SpeechProvider,
  SpeechSession,
  ToolCall,
  Utterance,
} from "../../../../worker/voice/speech/types.ts";
import { buildDirectorResponse } from "../../../mocks/llm/director.ts";
import type { IntentRegistry } from "../../../mocks/llm/intents.ts";
import { createAgentAudio, FRAME_MS, readWord } from "./fake-audio.ts";

export const STT_DELAY_MS = 240;
export const BATCH_DELAY_MS = 600;
export const FIRST_AUDIO_DELAY_MS = 600;
const DIRECTOR_DELAY_MS = 400;
const UPDATE_INTERVAL_MS = 240;

export const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

const readTranscript = ({ audio }: Utterance) => audio.map(readWord).filter(Boolean).join(" ");

/** Reports each word `delayMs` after its audio, and its position at regular intervals. */
export class FakeStt implements StreamingStt {
  isAvailable = true;
  delayMs = STT_DELAY_MS;
  readonly streams: (SttStreamOptions & { isOpen: boolean; frameCount: number })[] = [];

  openStream(options: SttStreamOptions) {
    if (!this.isAvailable) return undefined;
    const stream = { ...options, isOpen: true, frameCount: 0 };
    const words: string[] = [];
    this.streams.push(stream);
    return {
      pushAudio: (frame: Uint8Array) => {
        const word = readWord(frame);
        const transcribedMs = ++stream.frameCount * FRAME_MS;
        if (word) words.push(word);
        const transcript = { text: words.join(" "), transcribedMs };
        if (!word && transcribedMs % UPDATE_INTERVAL_MS) return;
        setTimeout(() => stream.isOpen && options.onTranscript(transcript), this.delayMs);
      },
      flush() {},
      close() {
        stream.isOpen = false;
      },
    };
  }

  failStream(): void {
    const stream = this.streams.at(-1)!;
    stream.isOpen = false;
    stream.onError(new Error("The STT stream dropped"));
  }

  prewarm() {}
  disconnect() {}
  close() {}
}

/** Returns the Director's response to `turn`, as `intents` defines it. */
export async function classifyTurn({ instructions, schema }: ClassifierPrompt, turn: string, intents: IntentRegistry) {
  await sleep(DIRECTOR_DELAY_MS);
  return buildDirectorResponse(schema, { instructions, context: [{ role: "user", text: turn }], tools: [] }, intents);
}

/**
 * Creates a provider whose reply is the text quoted after `Say` in `instructions`, or else an echo of the user's turn.
 */
export function createFakeProvider({
  acceptsAudio = false,
  intents,
}: {
  acceptsAudio?: boolean;
  intents?: IntentRegistry;
}) {
  const log = { replies: [] as { turn: string; isFromAudio: boolean }[], syntheses: [] as string[], batchCount: 0 };
  const behavior = {
    getToolCalls: (_request: ReplyRequest): ToolCall[] => [],
    /** Drops the latest connection. */
    dropConnection() {},
  };
  const provider: SpeechProvider = {
    missingEnvVar: undefined,
    voiceKey: "fake",
    maxPreemptiveReplies: 3,
    supportsAudioClassification: acceptsAudio,
    async connect({ onDrop }) {
      behavior.dropConnection = () => onDrop(new Error("The speech connection dropped"));
      return session;
    },
  };
  const session: SpeechSession = {
    pushAudio() {},
    classifyAudio:
      intents &&
      ((prompt, _history, utterance, signal) =>
        raceWithAbort(classifyTurn(prompt, readTranscript(utterance), intents), signal)),
    async transcribe(utterance, signal) {
      const text = readTranscript(utterance);
      log.batchCount++;
      await raceWithAbort(sleep(BATCH_DELAY_MS), signal);
      return text;
    },
    async generateReply(request, sink, signal) {
      const lastUserTurn = request.history.findLast(({ role }) => role === "caller") as { text: string } | undefined;
      const turn = request.utterance ? readTranscript(request.utterance) : (lastUserTurn?.text ?? "");
      const text = request.instructions.match(/Say "([^"]+)"/)?.[1] ?? `You said ${turn}.`;
      log.replies.push({ turn, isFromAudio: request.utterance !== undefined });
      await raceWithAbort(sleep(FIRST_AUDIO_DELAY_MS), signal);
      sink.text(text);
      sink.audio(createAgentAudio(text));
      return behavior.getToolCalls(request);
    },
    async synthesizeText(text, sink, signal) {
      log.syntheses.push(text);
      await raceWithAbort(sleep(FIRST_AUDIO_DELAY_MS / 6), signal);
      sink.text(text);
      sink.audio(createAgentAudio(text));
    },
    close() {},
  };
  return { provider, log, behavior };
}

/** The parts of a Durable Object's storage that a call uses. */
export function createFakeStorage() {
  const values = new Map<string, string>();
  let alarmAt: number | null = null;
  return {
    list: async ({ prefix = "", start = "" }) =>
      new Map([...values].filter(([key]) => key.startsWith(prefix) && key >= start).sort()),
    async put(entries: Record<string, string>) {
      for (const [key, value] of Object.entries(entries)) values.set(key, value);
    },
    async delete(keys: string[]) {
      for (const key of keys) values.delete(key);
    },
    deleteAll: async () => values.clear(),
    sync: async () => {},
    getAlarm: async () => alarmAt,
    async setAlarm(timestamp: number) {
      alarmAt = timestamp;
    },
    async deleteAlarm() {
      alarmAt = null;
    },
  } as unknown as DurableObjectStorage;
}
