import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { decodeToPcm } from "../../../worker/voice/audio/codec.ts";
import { computeLevel, joinSamples, SAMPLES_PER_MS } from "../../mocks/audio/dsp.ts";
import { mixNoise } from "../../mocks/audio/noise.ts";
import { FRAME_MS } from "../../mocks/callers/caller.ts";
import { createSeededRandom } from "../../mocks/latency.ts";
import { shuffleItems } from "../latency/workloads/workload.ts";

const clipSchema = z
  .object({
    id: z.string(),
    type: z.enum(["turn", "backchannel", "noise"]),
    kind: z.string(),
    question: z.string().default(""),
    expected: z.unknown().optional(),
    words: z.array(z.tuple([z.string(), z.number(), z.number()])).default([]),
    audio: z.string(),
  })
  .refine(({ type, words }) => type === "noise" || words.length > 0, "A spoken clip requires words")
  .refine(({ type, question }) => type !== "turn" || question !== "", "A turn requires a question");

/** A dataset clip. `samples` is 8 kHz audio, padded to whole frames. */
export type Clip = z.infer<typeof clipSchema> & { samples: Int16Array };

/** Loads `clips.jsonl` and the raw 8 kHz mu-law files that it names. */
export function loadClips(directory: string): Clip[] {
  const path = join(directory, "clips.jsonl");
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      if (!line.trim()) return [];
      const { data, error } = clipSchema.safeParse(JSON.parse(line));
      if (error) throw new Error(`${path}, line ${index + 1}: ${z.prettifyError(error)}`);
      const samples = decodeToPcm(readFileSync(join(directory, data.audio)), "mulaw");
      const durationMs = Math.max(samples.length / SAMPLES_PER_MS, data.words.at(-1)?.[2] ?? 0);
      return { ...data, samples: padSamples(samples, durationMs) };
    });
}

export function getTranscript({ words }: Clip): string {
  return words.map(([word]) => word).join(" ");
}

/** Returns the clip's sampling group. All noise clips not recorded from the callers' phone lines form one group. */
export function getGroup({ type, kind }: Clip): string {
  return type === "noise" && kind !== "line-noise" ? "environmental" : kind;
}

/** Returns up to `count` clips of each group. With the same `seed`, a smaller sample is a subset of a larger one. */
export function sampleClips(clips: Clip[], count: number, seed: number): Clip[] {
  const groups = Map.groupBy(clips, getGroup).values();
  return [...groups].flatMap((group) => shuffleItems(group, createSeededRandom(seed)).slice(0, count));
}

/**
 * Mixes looped `noise` into `clip` and the following `tailMs`. `snrDb` is the ratio of the RMS of the speech segments
 * to the RMS of the entire `noise` clip.
 */
export function addNoise(clip: Clip, noise: Clip, snrDb: number, tailMs: number): Int16Array {
  const words = clip.words.map(([, start, end]) => clip.samples.subarray(start * SAMPLES_PER_MS, end * SAMPLES_PER_MS));
  const gain = computeLevel(joinSamples(words)) / (computeLevel(noise.samples) || 1) / 10 ** (snrDb / 20);
  return mixNoise(padSamples(clip.samples, clip.samples.length / SAMPLES_PER_MS + tailMs), noise.samples, gain);
}

function padSamples(samples: Int16Array, durationMs: number): Int16Array {
  const padded = new Int16Array(Math.ceil(durationMs / FRAME_MS) * FRAME_MS * SAMPLES_PER_MS);
  padded.set(samples);
  return padded;
}
