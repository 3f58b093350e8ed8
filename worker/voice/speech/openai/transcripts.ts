import { Buffer } from "node:buffer";
import type {
  AudioTranscription,
  ConversationItemInputAudioTranscriptionCompletedEvent,
  RealtimeClientEvent,
  RealtimeError,
  RealtimeServerEvent,
} from "openai/resources/realtime/realtime";
import { getLanguageCode } from "../../values/language.ts";
import { limitKeywords } from "../stt/keywords.ts";
import { type ModelUsage, NO_TOKENS, type SpeechOptions, type Utterance } from "../types.ts";
import { createLimitError } from "./errors.ts";

export const OPENAI_BATCH_MODEL = "gpt-transcribe";

/** Batch transcription on a Realtime connection, which transcribes only audio committed from its input buffer. */
export class RealtimeTranscripts {
  readonly #sendEvent: (event: RealtimeClientEvent) => void;
  readonly #options: Pick<SpeechOptions, "language" | "onUsage">;
  /** FIFO queue of unacknowledged commits. Acknowledgments arrive in order and contain no client ID. */
  readonly #unacknowledged: PromiseWithResolvers<string>[] = [];
  readonly #byItemId = new Map<string, PromiseWithResolvers<string>>();
  /** JSON of the configuration in effect. */
  #currentConfig?: string;
  #keywordState: "unused" | "used" | "rejected" = "unused";

  constructor(sendEvent: (event: RealtimeClientEvent) => void, options: Pick<SpeechOptions, "language" | "onUsage">) {
    this.#sendEvent = sendEvent;
    this.#options = options;
  }

  /** Returns the configuration for the call's language and `keywords`, and records it as the one in effect. */
  applyConfig(keywords?: readonly string[]): AudioTranscription {
    const language = this.#options.language();
    // With no language set, the model detects it.
    const code = language ? getLanguageCode(language) : undefined;
    const terms = limitKeywords(keywords);
    if (terms.length && this.#keywordState === "unused") this.#keywordState = "used";
    const config = {
      model: OPENAI_BATCH_MODEL,
      ...(code?.length === 2 && { languages: [code] }),
      // An empty array clears the previous keywords.
      ...(this.#keywordState === "used" && { keywords: terms }),
    };
    this.#currentConfig = JSON.stringify(config);
    return config;
  }

  transcribe({ audio, keywords }: Utterance): Promise<string> {
    const previousConfig = this.#currentConfig;
    const transcription = this.applyConfig(keywords);
    if (this.#currentConfig !== previousConfig) {
      this.#sendEvent({ type: "session.update", session: { type: "realtime", audio: { input: { transcription } } } });
    }
    const transcript = Promise.withResolvers<string>();
    this.#unacknowledged.push(transcript);
    this.#sendEvent({ type: "input_audio_buffer.append", audio: Buffer.concat(audio).toString("base64") });
    this.#sendEvent({ type: "input_audio_buffer.commit" });
    return transcript.promise;
  }

  /** Handles `event`. Returns true if it is a keyword rejection error, which affects no other request. */
  receive(event: RealtimeServerEvent): boolean {
    if (event.type === "input_audio_buffer.committed") {
      const transcript = this.#unacknowledged.shift();
      if (transcript) this.#byItemId.set(event.item_id, transcript);
    } else if (event.type === "conversation.item.input_audio_transcription.completed") {
      if (event.usage) this.#options.onUsage(toModelUsage(event.usage));
      this.#takeTranscript(event.item_id)?.resolve(event.transcript);
    } else if (event.type === "conversation.item.input_audio_transcription.failed") {
      const error =
        createLimitError(event.error) ?? new Error(`Transcription with openai/${OPENAI_BATCH_MODEL} failed`);
      this.#takeTranscript(event.item_id)?.reject(error);
    } else if (event.type === "error" && isKeywordError(event.error)) {
      // The previous configuration stays in effect, so the pending commit is still transcribed.
      this.#keywordState = "rejected";
      return true;
    }
    return false;
  }

  #takeTranscript(itemId: string): PromiseWithResolvers<string> | undefined {
    const transcript = this.#byItemId.get(itemId);
    if (this.#byItemId.delete(itemId)) this.#sendEvent({ type: "conversation.item.delete", item_id: itemId });
    return transcript;
  }
}

function isKeywordError({ param }: RealtimeError): boolean {
  return param?.includes("transcription.keywords") ?? false;
}

function toModelUsage(usage: ConversationItemInputAudioTranscriptionCompletedEvent["usage"]): ModelUsage {
  const emptyUsage = { model: `openai/${OPENAI_BATCH_MODEL}`, ...NO_TOKENS };
  if (usage.type === "duration") return { ...emptyUsage, seconds: usage.seconds };
  const textIn = usage.input_token_details?.text_tokens ?? 0;
  return { ...emptyUsage, textIn, audioIn: usage.input_tokens - textIn, textOut: usage.output_tokens };
}
