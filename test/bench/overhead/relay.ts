import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { FRAME_MS } from "../../mocks/callers/caller.ts";
import { PhoneCaller } from "../../mocks/callers/phone.ts";
import { createTwilioCarrier } from "../../mocks/callers/twilio.ts";
import { sleepUntil } from "../../mocks/latency.ts";
import { waitUntil } from "../../support/wait-until.ts";
import { computePercentile } from "../percentile.ts";
import { type Deployment, startDeployment } from "./deployment.ts";

const FRAME_BYTES = 160;
const WARM_UP_FRAME_COUNT = 100;
const DOCUMENT: VoiceDocument = {
  format: 1,
  kind: "voice",
  start: "talk",
  nodes: [
    { id: "talk", type: "conversation", prompt: "Talk at length." },
    { id: "goodbye", type: "end" },
  ],
  edges: [{ from: "talk", to: "goodbye", type: "else" }],
};

/** Starts a call that only reports each numbered frame to `onFrame`. */
function startTimingCall({ callOptions }: Deployment, onFrame: (frame: number) => void): PhoneCaller {
  const twilio = createTwilioCarrier({});
  const openStream: typeof twilio.openStream = (connect) => {
    const protocol = twilio.openStream(connect);
    const parseFrame: typeof protocol.parseFrame = (frame) => {
      const command = protocol.parseFrame(frame);
      if (command === "clear" || "mark" in command) return command;
      const audio = Buffer.from(command.audio);
      for (let offset = 0; offset < audio.length; offset += FRAME_BYTES) onFrame(audio.readUInt32LE(offset));
      return { audio: new Uint8Array() };
    };
    return { ...protocol, parseFrame };
  };
  return new PhoneCaller({ ...twilio, openStream }, callOptions);
}

/**
 * Measures provider-to-carrier latency per 20 ms frame while every caller also streams. Callsheet forwards no audio
 * during caller silence, so the bare relay does not either.
 */
async function timeRelay(relay: "callsheet" | "bare", callCount: number, seconds: number) {
  const wrapper = readFileSync(new URL("bare-relay.js", import.meta.url), "utf8");
  await using deployment = await (relay === "bare"
    ? startDeployment(undefined, { wrapper })
    : startDeployment(DOCUMENT));
  const { openai } = deployment;
  const sentAt = new Map<number, number>();
  const times: number[] = [];
  let isMeasuring = false;
  let frameCount = 0;
  function onFrame(frame: number): void {
    const sendTime = sentAt.get(frame);
    if (sentAt.delete(frame)) times.push(performance.now() - sendTime!);
  }

  // Keeps each response open, so that `streamFrames` can send its frames in real time.
  openai.faults.inject("hang-response", Number.POSITIVE_INFINITY);
  let isStreaming = true;
  async function streamFrames(index: number): Promise<void> {
    const { id: response_id, sessionId } = await waitUntil(() => openai.responses[index]);
    const session = openai.sessions.find(({ id }) => id === sessionId)!;
    const frame = Buffer.alloc(FRAME_BYTES, 0xff);
    for (let due = performance.now() + (index * FRAME_MS) / callCount; isStreaming; due += FRAME_MS) {
      await sleepUntil(due);
      frame.writeUInt32LE(++frameCount);
      if (isMeasuring) sentAt.set(frameCount, performance.now());
      session.sendRaw(
        JSON.stringify({ type: "response.output_audio.delta", response_id, delta: frame.toString("base64") }),
      );
    }
  }

  const callers: PhoneCaller[] = [];
  const streams: Promise<void>[] = [];
  for (let index = 0; index < callCount; index++) {
    const caller = startTimingCall(deployment, onFrame);
    callers.push(caller);
    streams.push(streamFrames(index));
    await caller.waitUntil(() => caller.isStreaming && openai.responses[index], "the response to be created");
  }
  await sleep(WARM_UP_FRAME_COUNT * FRAME_MS);
  isMeasuring = true;
  await sleep(seconds * 1000);
  isMeasuring = false;
  await waitUntil(() => sentAt.size === 0, 5_000).catch(() => undefined);
  isStreaming = false;
  await Promise.all([...streams, ...callers.map((caller) => caller.hangUp())]);
  return { times, lost: sentAt.size };
}

/** Runs each relay twice, in ABBA order, to cancel drift in machine load. */
export async function compareRelays(callCount: number, seconds: number) {
  const runs = { bare: { times: [] as number[], lost: 0 }, callsheet: { times: [] as number[], lost: 0 } };
  for (const relay of ["bare", "callsheet", "callsheet", "bare"] as const) {
    const { times, lost } = await timeRelay(relay, callCount, seconds / 2);
    runs[relay] = { times: runs[relay].times.concat(times), lost: runs[relay].lost + lost };
  }
  const summarizeRun = ({ times, lost }: typeof runs.bare) => ({
    p50: computePercentile(times, 50),
    p99: computePercentile(times, 99),
    frames: times.length,
    lost,
  });
  return { bare: summarizeRun(runs.bare), callsheet: summarizeRun(runs.callsheet) };
}
