import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { startTwilioCall } from "../../mocks/callers/twilio.ts";
import { computePercentile } from "../percentile.ts";
import { startDeployment } from "./deployment.ts";

const SPEED = 8;
/**
 * Mock transcript delay. Exceeds the end-of-turn timeout at `SPEED`, so that only Callsheet's processing is measured.
 */
const TRANSCRIPT_MS = 90;
const WARM_UP_TURN_COUNT = 10;

/**
 * Builds a cyclic workflow in which each turn evaluates a keyword global and an equation, follows the else edge and
 * replies from the TTS cache.
 */
function buildCyclicWorkflow(size: number): VoiceDocument {
  const ids = Array.from({ length: size - 1 }, (_, index) => `step_${index}`);
  return {
    format: 1,
    kind: "voice",
    variables: [{ name: "tier", type: "integer", default: 1 }],
    start: ids[0],
    nodes: [
      ...ids.map((id, index) => ({ id, type: "conversation" as const, firstMessage: `Step ${index % 3}.` })),
      { id: "goodbye", type: "end", message: "Goodbye.", global: { type: "keywords", keywords: ["goodbye"] } },
    ],
    edges: ids.flatMap((from, index) => [
      { from, to: "goodbye", type: "equation", condition: "{{tier}} > 5" },
      { from, to: ids[(index + 1) % ids.length]!, type: "else" },
    ]),
  };
}

/**
 * Measures the time from the provider sending the transcript to the carrier receiving audio, including both loopback
 * hops.
 */
export async function timeTurns(nodeCount: number, turnCount: number) {
  // With no streaming STT, the provider's batch transcript is the one event that the reply waits for.
  await using deployment = await startDeployment(buildCyclicWorkflow(nodeCount), { speech: { recogniser: "none" } });
  const { openai, callOptions } = deployment;
  openai.latency.set({ transcript: TRANSCRIPT_MS });
  const caller = startTwilioCall({ ...callOptions, speed: SPEED });
  await caller.waitForPlayedText("Step 0.");
  const times: number[] = [];
  for (let turn = 1; turn <= WARM_UP_TURN_COUNT + turnCount; turn++) {
    await caller.say("next step please");
    const { startedAt } = await caller.waitForPlayedText(`Step ${(turn % (nodeCount - 1)) % 3}.`);
    if (turn > WARM_UP_TURN_COUNT) times.push(startedAt - openai.sessions.at(-1)!.input.transcribedAt!);
  }
  await caller.hangUp();
  if (openai.responses.some(({ modality }) => modality === "text"))
    throw new Error("Expected no text responses, but the LLM was called");
  return { p50: computePercentile(times, 50), p99: computePercentile(times, 99) };
}
