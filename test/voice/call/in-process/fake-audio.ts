import { EAGER_END_OF_TURN_MS, type Vad, type VadState } from "../../../../worker/voice/call/input/vad.ts";

export const FRAME_MS = 20;
export const FRAME_BYTES = 160;
export const MS_PER_CHARACTER = 60;
const SILENCE = 0xff;
const ONSET_MS = 100;

/** A frame's first byte. `quiet` is speech that the VAD misses. */
const FRAME_KINDS = { sound: 1, quiet: 2 };

export const SILENT_FRAME = new Uint8Array(FRAME_BYTES).fill(SILENCE);

/** Creates user audio with an embedded transcript: the last frame contains `word`. */
export function createUserFrames(durationMs: number, word = "", kind: keyof typeof FRAME_KINDS = "sound") {
  const frames = Array.from({ length: Math.ceil(durationMs / FRAME_MS) }, () => Buffer.alloc(FRAME_BYTES));
  for (const frame of frames) frame[0] = FRAME_KINDS[kind];
  frames.at(-1)!.write(word, 1);
  return frames as Uint8Array[];
}

export function readWord(frame: Uint8Array): string {
  return frame[0] === SILENCE || !frame[1] ? "" : Buffer.from(frame).toString("utf8", 1).replaceAll("\0", "");
}

/** Creates agent audio with each character embedded in its first frame. Spaces are encoded as silence. */
export function createAgentAudio(text: string): Uint8Array {
  const frames = [...text].flatMap((character) =>
    Array.from({ length: MS_PER_CHARACTER / FRAME_MS }, (_, index) => {
      const frame = Buffer.alloc(FRAME_BYTES, character === " " ? SILENCE : 0);
      frame[0] = index === 0 ? character.charCodeAt(0) : SILENCE;
      return frame;
    }),
  );
  return Buffer.concat(frames);
}

export function readCharacter(frame: Uint8Array): string {
  return frame[0] === SILENCE ? "" : String.fromCharCode(frame[0]!);
}

export class FakeVad implements Vad {
  #positionMs = 0;
  #soundMs = 0;
  #state: VadState = { isSpeaking: false, isOnsetPending: false, speechStartMs: 0, speechEndMs: 0 };

  push(frame: Uint8Array): VadState {
    const state = { ...this.#state };
    this.#positionMs += FRAME_MS;
    this.#soundMs = frame[0] === FRAME_KINDS.sound ? this.#soundMs + FRAME_MS : 0;
    if (!state.isSpeaking && this.#soundMs >= ONSET_MS) {
      state.isSpeaking = true;
      state.speechStartMs = this.#positionMs - this.#soundMs;
    }
    if (state.isSpeaking && this.#soundMs) state.speechEndMs = this.#positionMs;
    if (this.#positionMs - state.speechEndMs >= EAGER_END_OF_TURN_MS) state.isSpeaking = false;
    state.isOnsetPending = !state.isSpeaking && this.#soundMs > 0;
    this.#state = state;
    return state;
  }
}
