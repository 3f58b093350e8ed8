import { on, once } from "node:events";
import { WebSocket } from "ws";
import { wranglerConfig } from "../../../cli/wrangler-config.ts";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { synthesizeClip } from "../../mocks/audio/clips.ts";
import { startTwilioCall } from "../../mocks/callers/twilio.ts";
import { startDeployment } from "./deployment.ts";

const SPEED = 30;
const SAMPLE_COUNT = 6;
const SENTENCES = ["holiday", "garden", "family"].map(
  (topic) => `this is one more turn of a long call in which I have a great deal to tell you about my ${topic}`,
);
const DOCUMENT: VoiceDocument = {
  format: 1,
  kind: "voice",
  start: "talk",
  nodes: [
    { id: "talk", type: "conversation", prompt: "Keep the caller company." },
    { id: "goodbye", type: "end" },
  ],
  edges: [{ from: "talk", to: "goodbye", type: "prompt", condition: "The caller says goodbye" }],
};

/** Samples the Worker's heap and buffers, in megabytes, at equal intervals during one faster-than-real-time call. */
export async function measureMemory(minutes: number) {
  await using deployment = await startDeployment(DOCUMENT, { inspect: true });
  const inspector = new WebSocket(
    new URL(`/core:user:${wranglerConfig.name}`, await deployment.miniflare.getInspectorURL()),
  );
  await once(inspector, "open");
  let requestCount = 0;
  async function callInspector(method: string): Promise<any> {
    const id = ++requestCount;
    inspector.send(JSON.stringify({ id, method }));
    for await (const [data] of on(inspector, "message", { signal: AbortSignal.timeout(30_000) })) {
      const response = JSON.parse(String(data));
      if (response.id === id) return response.result;
    }
  }

  for (const sentence of SENTENCES) await synthesizeClip(sentence);
  const caller = startTwilioCall({ ...deployment.callOptions, speed: SPEED });
  await caller.waitForPlayedText();
  const samples: { minute: number; turns: number; megabytes: number }[] = [];
  let audioMs = 0;
  let turnCount = 0;
  for (let sample = 1; sample <= SAMPLE_COUNT; sample++) {
    const minute = (minutes * sample) / SAMPLE_COUNT;
    while (audioMs < minute * 60_000) {
      const words = SENTENCES[turnCount++ % SENTENCES.length]!;
      const { startedAt } = await caller.say(words);
      audioMs += ((await caller.waitForPlayedText(words)).endedAt - startedAt) * SPEED;
    }
    // A heap snapshot forces garbage collection.
    await callInspector("HeapProfiler.takeHeapSnapshot");
    const { usedSize, backingStorageSize = 0 } = await callInspector("Runtime.getHeapUsage");
    samples.push({ minute, turns: turnCount, megabytes: (usedSize + backingStorageSize) / 2 ** 20 });
  }
  inspector.close();
  await caller.hangUp();
  return samples;
}
