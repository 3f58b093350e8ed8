import { SILENCE_DB } from "../../audio/level.ts";
import { EAGER_END_OF_TURN_MS, type VadContext, type VadState } from "./vad.ts";

/** The measurements of one 32 ms frame. Levels are in dBFS. */
export interface VadFrame {
  startMs: number;
  endMs: number;
  /** Last position in the frame that exceeded the threshold from `getAudibleThresholdDb`. */
  audibleEndMs: number;
  /** The model's probability of speech. */
  probability: number;
  levelDb: number;
  noiseFloorDb: number;
}

export interface SpeechTrackerState extends VadState {
  /** The peak level of recent speech, which decays. */
  speechLevelDb: number;
  /** The sum of the probabilities of the unconfirmed onset's frames. 0 if there is no such onset. */
  onsetScore: number;
  onsetStartMs: number;
  onsetPeakDb: number;
}

interface OnsetThresholds {
  /** The `onsetScore` that confirms speech. A frame adds at most 1. */
  minScore: number;
  /** Minimum speech probability of the frame that confirms the onset. */
  minProbability: number;
  /** Replaces `minProbability` if the onset's peak exceeds `LOUD_ONSET_DB`. */
  minLoudProbability: number;
  minPeakDb: number;
}

const DEFAULT_ONSET: OnsetThresholds = {
  minScore: 1.2,
  minProbability: 0.6,
  minLoudProbability: 0.4,
  minPeakDb: SILENCE_DB,
};
/**
 * Onset thresholds when speech is expected. `minScore` can be higher, because `isOnsetPending` already delays the
 * reply.
 */
const EXPECTED_ONSET: OnsetThresholds = { ...DEFAULT_ONSET, minScore: 1.8 };
/**
 * Onset thresholds during agent playback, which a false positive would pause. Echo attenuated by 30 dB peaks near -40
 * dBFS, and the model classifies it as speech.
 */
const BARGE_IN_ONSET: OnsetThresholds = { minScore: 3, minProbability: 0.92, minLoudProbability: 0.75, minPeakDb: -38 };
/**
 * Barge-in thresholds when speech is expected. Favors false positives over missing a continuation or a short answer.
 */
const EXPECTED_BARGE_IN_ONSET: OnsetThresholds = { ...EXPECTED_ONSET, minPeakDb: BARGE_IN_ONSET.minPeakDb };
/**
 * Peak level in dBFS above which `minLoudProbability` applies. Most speech exceeds it, and most background noise does
 * not.
 */
const LOUD_ONSET_DB = -20;

const MIN_LEVEL_DB = -60;
const MIN_BARGE_IN_LEVEL_DB = -44;
const MIN_SNR_DB = 3;
/**
 * Dynamic range of speech in dB. Audio further below `speechLevelDb` is treated as reverberation, breath or noise,
 * regardless of its probability.
 */
const SPEECH_RANGE_DB = 33;
/** Decay of `speechLevelDb` per frame: about 3 dB per second. */
const SPEECH_LEVEL_DECAY_DB = 0.1;

const MIN_ONSET_PROBABILITY = 0.3;
const MIN_SUSTAIN_PROBABILITY = 0.6;
/**
 * Subtracted from `onsetScore` for each frame that does not increase it, so that a stop consonant does not reset the
 * onset.
 */
const ONSET_SCORE_DECAY = 0.5;
/**
 * Maximum duration for which an unconfirmed onset is reported as pending, so that it cannot delay a reply indefinitely.
 */
const MAX_ONSET_MS = 500;
/** Delay between a speech onset and the rise in the model's probability: about one frame. */
const MODEL_LAG_MS = 32;

// The model assigns a filled pause ("um") a probability of 0.1 to 0.3, so within a turn it is detected by its level.
const MIN_FILLED_PAUSE_PROBABILITY = 0.1;
const MIN_FILLED_PAUSE_SNR_DB = 30;
const FILLED_PAUSE_RANGE_DB = 12;

export const INITIAL_TRACKER_STATE: SpeechTrackerState = {
  isSpeaking: false,
  isOnsetPending: false,
  speechStartMs: 0,
  speechEndMs: 0,
  speechLevelDb: SILENCE_DB,
  onsetScore: 0,
  onsetStartMs: 0,
  onsetPeakDb: SILENCE_DB,
};

/** Returns the level in dBFS at or below which audio is treated as background noise. */
export function getNoiseThresholdDb(noiseFloorDb: number): number {
  return Math.max(MIN_LEVEL_DB, noiseFloorDb + MIN_SNR_DB);
}

/** Returns the level that audio must exceed to count as speech. */
export function getAudibleThresholdDb(state: SpeechTrackerState, noiseFloorDb: number, context: VadContext): number {
  return Math.max(
    getNoiseThresholdDb(noiseFloorDb),
    state.speechLevelDb - SPEECH_RANGE_DB,
    context.isAgentSpeaking ? MIN_BARGE_IN_LEVEL_DB : SILENCE_DB,
  );
}

/** Returns the state after `frame`. */
export function advanceTracker(state: SpeechTrackerState, frame: VadFrame, context: VadContext): SpeechTrackerState {
  const isAudible = frame.levelDb > getAudibleThresholdDb(state, frame.noiseFloorDb, context);
  const next = { ...state, speechLevelDb: Math.max(SILENCE_DB, state.speechLevelDb - SPEECH_LEVEL_DECAY_DB) };
  if (!state.isSpeaking) return isAudible ? advanceOnset(next, frame, context) : decayOnset(next);
  const isSpeech = isAudible && (frame.probability >= MIN_SUSTAIN_PROBABILITY || isFilledPause(state, frame));
  return isSpeech ? extendSpeech(next, frame) : applySilence(next, frame.endMs);
}

/** Returns the state given that there was no speech from `speechEndMs` to `positionMs`. */
export function applySilence(state: SpeechTrackerState, positionMs: number): SpeechTrackerState {
  const hasEnded = state.isSpeaking && positionMs - state.speechEndMs >= EAGER_END_OF_TURN_MS;
  return hasEnded ? { ...state, isSpeaking: false } : state;
}

function getOnsetThresholds({ isAgentSpeaking, isSpeechExpected }: VadContext): OnsetThresholds {
  if (isAgentSpeaking) return isSpeechExpected ? EXPECTED_BARGE_IN_ONSET : BARGE_IN_ONSET;
  return isSpeechExpected ? EXPECTED_ONSET : DEFAULT_ONSET;
}

function advanceOnset(state: SpeechTrackerState, frame: VadFrame, context: VadContext): SpeechTrackerState {
  const isContinuation = context.isSpeechExpected && !context.isAgentSpeaking && isFilledPause(state, frame);
  if (frame.probability < MIN_ONSET_PROBABILITY && !isContinuation) return decayOnset(state);

  const thresholds = getOnsetThresholds(context);
  const isFirstFrame = state.onsetScore === 0;
  const onsetStartMs = isFirstFrame ? Math.max(state.speechEndMs, frame.startMs - MODEL_LAG_MS) : state.onsetStartMs;
  const onsetPeakDb = isFirstFrame ? frame.levelDb : Math.max(state.onsetPeakDb, frame.levelDb);
  const addedScore = Math.max(frame.probability, MIN_ONSET_PROBABILITY);
  const onsetScore = Math.min(state.onsetScore + addedScore, thresholds.minScore);

  const minProbability = onsetPeakDb > LOUD_ONSET_DB ? thresholds.minLoudProbability : thresholds.minProbability;
  const isLikely = frame.probability >= minProbability || isContinuation;
  if (isLikely && onsetScore >= thresholds.minScore && onsetPeakDb > thresholds.minPeakDb) {
    const speechStartMs = Math.max(onsetStartMs, frame.endMs - MAX_ONSET_MS);
    return extendSpeech({ ...state, isSpeaking: true, isOnsetPending: false, onsetScore: 0, speechStartMs }, frame);
  }
  const isOnsetPending = frame.endMs - onsetStartMs <= MAX_ONSET_MS;
  return { ...state, isOnsetPending, onsetScore, onsetStartMs, onsetPeakDb };
}

function decayOnset(state: SpeechTrackerState): SpeechTrackerState {
  if (state.onsetScore === 0) return state;
  const onsetScore = Math.max(0, state.onsetScore - ONSET_SCORE_DECAY);
  return { ...state, onsetScore, isOnsetPending: state.isOnsetPending && onsetScore > 0 };
}

function extendSpeech(state: SpeechTrackerState, frame: VadFrame): SpeechTrackerState {
  const isCertain = frame.probability >= MIN_SUSTAIN_PROBABILITY;
  const speechLevelDb = isCertain ? Math.max(state.speechLevelDb, frame.levelDb) : state.speechLevelDb;
  return { ...state, speechEndMs: frame.audibleEndMs, speechLevelDb };
}

function isFilledPause(state: SpeechTrackerState, frame: VadFrame): boolean {
  return (
    frame.probability >= MIN_FILLED_PAUSE_PROBABILITY &&
    frame.levelDb > frame.noiseFloorDb + MIN_FILLED_PAUSE_SNR_DB &&
    Math.abs(frame.levelDb - state.speechLevelDb) < FILLED_PAUSE_RANGE_DB
  );
}
