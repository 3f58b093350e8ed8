import type { ServerResponse } from "node:http";
import { z } from "zod";
import { type AudioFormat, getBytesPerMs } from "../../../worker/voice/audio/format.ts";
import { toFormat } from "../audio/dsp.ts";
import { synthesizeTones } from "../audio/tones.ts";
import { type LatencySimulator, sleepUntil } from "../latency.ts";
import { parseInput } from "../openai/protocol.ts";

/** One TTS request to any of the services. */
export interface Synthesis {
  account: string;
  text: string;
  voice: string;
  language?: string;
  format: AudioFormat;
}

const CHUNK_MS = 200;
/** A subset of each language's speakers. */
export const AURA_VOICES: Record<string, string[]> = {
  en: ["thalia", "andromeda", "helena", "apollo", "arcas", "aries", "luna", "orion", "zeus"],
  es: ["celeste", "nestor"],
  de: ["viktoria"],
  fr: ["agathe"],
  it: ["livia"],
  ja: ["izanami"],
  nl: ["rhea"],
};
const AURA_MODELS = Object.entries(AURA_VOICES).flatMap(([code, names]) =>
  names.map((name) => `aura-2-${name}-${code}`),
);

const text = z.string().regex(/\S/).max(2000);
const rate = z.literal([8000, 16000, 24000, 48000]);
const language = z.string().regex(/^[a-z]{2}$/);
/** Aura's format parameters. Required, because the defaults are MP3 or a WAV header that plays as a click. */
const auraFormat = { encoding: z.enum(["linear16", "mulaw", "alaw"]), container: z.literal("none") };
const ENCODINGS: Record<string, AudioFormat["encoding"]> = {
  mulaw: "mulaw",
  pcm_mulaw: "mulaw",
  ulaw: "mulaw",
  alaw: "alaw",
  pcm_alaw: "alaw",
};

function toAudioFormat(encoding: string, rate: number): AudioFormat {
  return { encoding: ENCODINGS[encoding] ?? "pcm16", rate: rate as AudioFormat["rate"] };
}

/** Validates a request against its service's schema. Returns `undefined` if `path` is not a TTS route. */
export function parseSynthesisRequest(
  path: string,
  query: object,
  body: unknown,
): Omit<Synthesis, "account"> | undefined {
  const code = path.match(/^\/workers-ai\/run\/@cf\/deepgram\/aura-2-(en|es)$/)?.[1];
  if (code) {
    const request = parseInput(
      z.strictObject({ text, speaker: z.enum(AURA_VOICES[code]!), sample_rate: rate, ...auraFormat }),
      body,
    );
    return {
      ...request,
      voice: request.speaker,
      language: code,
      format: toAudioFormat(request.encoding, request.sample_rate),
    };
  }
  if (path === "/deepgram/v1/speak") {
    const sample_rate = z.coerce.number().pipe(rate);
    const request = parseInput(z.strictObject({ model: z.enum(AURA_MODELS), sample_rate, ...auraFormat }), query);
    const [, , voice = "", language] = request.model.split("-");
    const format = toAudioFormat(request.encoding, request.sample_rate);
    return { ...parseInput(z.strictObject({ text }), body), voice, language, format };
  }
  if (path === "/cartesia/tts/bytes") {
    const encoding = z.enum(["pcm_s16le", "pcm_mulaw", "pcm_alaw"]);
    const { transcript, output_format, ...request } = parseInput(
      z.strictObject({
        model_id: z.enum(["sonic-3.5", "sonic-3", "sonic-latest"]),
        transcript: text,
        voice: z.uuid(),
        language: language.optional(),
        output_format: z.strictObject({ container: z.literal("raw"), encoding, sample_rate: rate }),
      }),
      body,
    );
    return { ...request, text: transcript, format: toAudioFormat(output_format.encoding, output_format.sample_rate) };
  }
  const voice = path.match(/^\/elevenlabs\/v1\/text-to-speech\/(\w{20})\/stream$/)?.[1];
  if (!voice) return undefined;
  const formats = z.enum(["ulaw_8000", "alaw_8000", "pcm_8000", "pcm_16000", "pcm_24000", "pcm_48000"]);
  const [encoding = "", hertz] = parseInput(z.strictObject({ output_format: formats }), query).output_format.split("_");
  const request = parseInput(
    z.strictObject({ text, model_id: z.literal("eleven_flash_v2_5"), language_code: language.optional() }),
    body,
  );
  return { text: request.text, voice, language: request.language_code, format: toAudioFormat(encoding, Number(hertz)) };
}

/** Streams the synthesized audio in chunks of odd byte length, because HTTP can split the body inside a sample. */
export async function streamSynthesis(
  { text, format }: Synthesis,
  msPerCharacter: number,
  latency: LatencySimulator,
  response: ServerResponse,
) {
  const deadline = latency.computeDeadline("firstAudio");
  const audio = toFormat(synthesizeTones(text, msPerCharacter, format.rate), format.rate, format);
  const chunkSize = CHUNK_MS * getBytesPerMs(format) + 1;
  await sleepUntil(deadline);
  response.writeHead(200, { "content-type": "application/octet-stream" });
  for (let offset = 0; offset < audio.length && !response.destroyed; offset += chunkSize) {
    if (offset) await sleepUntil(latency.computeDeadline("nextAudio"));
    response.write(audio.subarray(offset, offset + chunkSize));
  }
  response.end();
}
