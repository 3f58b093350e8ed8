import { isJsonObject, type JsonObject } from "../../../graph/json.ts";
import { buildClassifierPrompt, type ClassifierPrompt, needsDirector } from "../../director/classifier-prompt.ts";
import type { Classifier } from "../../director/decide-turn.ts";
import type { DecisionRequest } from "../../director/types.ts";
import type { HistoryEntry } from "../../history.ts";
import type { SpeechFallbackAdapter, SpeechOperation } from "../../speech/fallback-adapter.ts";
import type { Utterance } from "../../speech/types.ts";

const CLASSIFICATION_TIMEOUT_MS = 2_500;
/** Number of recent history entries sent to the classifier. */
const CLASSIFIED_HISTORY_LENGTH = 6;

export interface TranscriptionRequest {
  utterance: Utterance;
  history: readonly HistoryEntry[];
  request: DecisionRequest;
  /** Whether a decision returned with the transcript can be used. False if the workflow specifies a Director model. */
  acceptsDecision: boolean;
}

export interface TranscriptionResult {
  text: string;
  /** Returns the Director's decision, if the transcription response included one. */
  classifier?: Classifier;
}

/**
 * Transcribes a whole utterance with the speech provider, for a turn with no streaming STT. A provider that classifies
 * audio returns the transcript and the Director's decision in one response, which saves a second request.
 */
export async function transcribeTurn(
  speech: SpeechFallbackAdapter,
  { utterance, history, request, acceptsDecision }: TranscriptionRequest,
  signal: AbortSignal,
): Promise<TranscriptionResult> {
  const transcribeUtterance: SpeechOperation<string> = (session, attemptSignal) => {
    session.pushAudio(utterance, history);
    return session.transcribe(utterance, attemptSignal);
  };
  const requestTranscript = async (): Promise<TranscriptionResult> => ({
    text: await speech.runBestEffort("transcripts", transcribeUtterance, signal),
  });
  const classifyAudio = async (): Promise<TranscriptionResult> => {
    const prompt = addTranscriptField(buildClassifierPrompt(request));
    const { heard: transcript, ...decision } = await speech.runBestEffort(
      "audio classification",
      async (session, attemptSignal) => {
        session.pushAudio(utterance, history);
        const recentHistory = history.slice(-CLASSIFIED_HISTORY_LENGTH);
        const response = await session.classifyAudio?.(prompt, recentHistory, utterance, attemptSignal);
        if (!isJsonObject(response) || typeof response.heard !== "string") {
          throw new Error('Director response has no string field "heard"');
        }
        return { ...response, heard: response.heard };
      },
      AbortSignal.any([signal, AbortSignal.timeout(CLASSIFICATION_TIMEOUT_MS)]),
    );
    return { text: transcript, classifier: acceptsDecision ? async () => decision : undefined };
  };

  const methods: (() => Promise<TranscriptionResult>)[] = [];
  if (speech.provider.supportsAudioClassification) {
    const prefersTranscript = !acceptsDecision || !needsDirector(request);
    if (prefersTranscript && speech.isFeatureEnabled("transcripts")) methods.push(requestTranscript);
    if (speech.isFeatureEnabled("audio classification")) methods.push(classifyAudio);
  }
  for (const method of methods) {
    const result = await method().catch(() => signal.throwIfAborted());
    if (result) return result;
  }
  return { text: await speech.runWithRetry(transcribeUtterance, signal) };
}

function addTranscriptField({ instructions, schema }: ClassifierPrompt): ClassifierPrompt {
  const transcript = {
    type: "string",
    description: "The caller's words in the audio, verbatim. Empty if there are none.",
  };
  const properties = { heard: transcript, ...(schema.properties as JsonObject) };
  return { instructions, schema: { ...schema, properties, required: Object.keys(properties) } };
}
