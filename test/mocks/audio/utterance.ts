import type { AudioFormat } from "../../../worker/voice/audio/format.ts";
import { buildWaveHeader } from "../../../worker/voice/recording/wave-header.ts";
import { CLIP_RATE, registerBrowserClip, synthesizeClip } from "./clips.ts";
import { joinSamples, toFormat } from "./dsp.ts";
import { synthesizeTones } from "./tones.ts";

/**
 * `flite` is synthesized speech. `tones` needs no registered clip, but noise suppression removes it.
 */
export type Voice = "flite" | "tones";

/** Words, or words with pauses in milliseconds between them: `["I'd like", 350, "a table"]`. */
export type Script = string | (string | number)[];

const TONE_MS_PER_CHARACTER = 40;

export function getScriptText(script: Script): string {
  return [script]
    .flat()
    .filter((part) => typeof part === "string")
    .join(" ");
}

export async function synthesizeScript(
  script: Script,
  format: AudioFormat,
  voice: Voice = "flite",
): Promise<Uint8Array> {
  const parts: Int16Array[] = [];
  for (const part of [script].flat()) {
    if (typeof part === "number") parts.push(new Int16Array(Math.round((part * CLIP_RATE) / 1000)));
    else if (voice === "tones") parts.push(synthesizeTones(part, TONE_MS_PER_CHARACTER, CLIP_RATE));
    else parts.push((await synthesizeClip(part)).samples);
  }
  return toFormat(joinSamples(parts), CLIP_RATE, format);
}

/** Synthesizes `script` as a WAV file for Chromium's `--use-file-for-fake-audio-capture=<path>%noloop`. */
export async function synthesizeWav(script: Script): Promise<Buffer> {
  const format: AudioFormat = { encoding: "pcm16", rate: 48000 };
  const audio = await synthesizeScript(script, format);
  for (const part of [script].flat()) if (typeof part === "string") await registerBrowserClip(part);
  return Buffer.concat([buildWaveHeader(format.rate, 1, audio.length), audio]);
}
