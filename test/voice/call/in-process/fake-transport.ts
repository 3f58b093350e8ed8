import type { Caption, Transport } from "../../../../worker/voice/carriers/transport.ts";
import { FRAME_BYTES, readCharacter } from "./fake-audio.ts";

/** Plays one frame of the agent's audio at each `advance`, and echoes marks as a carrier does. */
export class FakeTransport implements Transport {
  /** The characters played so far, with "|" where playback was cleared and "♪" for a comfort tone. */
  playedText = "";
  /** The start timestamp of each continuous playback segment. */
  readonly startTimes: number[] = [];
  readonly clearTimes: number[] = [];
  readonly captions = new Map<string, Caption>();
  hasEnded = false;
  isOpen = true;
  /** The timestamp at which the latest line or comfort tone was last audible. */
  lastSoundAt = 0;
  onMark = (_name: string) => {};
  #queue: (Uint8Array | string)[] = [];

  get isPlaying(): boolean {
    return this.#queue.length > 0;
  }

  play(audio: Uint8Array): void {
    // A tone starts at zero amplitude, and speech starts with a character.
    if (!this.isPlaying && audio.length === 10 * FRAME_BYTES && audio[0] === 0xff) {
      this.playedText += "♪";
      this.lastSoundAt = Date.now();
      return;
    }
    if (!this.isPlaying) this.startTimes.push(Date.now());
    for (let offset = 0; offset < audio.length; offset += FRAME_BYTES) this.#queue.push(audio.subarray(offset));
  }

  mark(name: string): void {
    this.#queue.push(name);
  }

  clear(): void {
    const marks = this.#queue.splice(0).filter((entry) => typeof entry === "string");
    this.playedText += "|";
    this.clearTimes.push(Date.now());
    setTimeout(() => marks.forEach(this.onMark));
  }

  caption(caption: Caption): void {
    this.captions.set(caption.id, caption);
  }

  close(hasEnded: boolean): void {
    this.hasEnded = hasEnded;
    this.isOpen = false;
    this.#queue = [];
  }

  advance(): void {
    if (this.#queue[0] instanceof Uint8Array) {
      this.playedText += readCharacter(this.#queue.shift() as Uint8Array);
      this.lastSoundAt = Date.now();
    }
    while (typeof this.#queue[0] === "string") this.onMark(this.#queue.shift() as string);
  }
}
