import { expect, test } from "vitest";
import { type AsyncEffect, dispatchEffect, groupEffects } from "../../../worker/voice/engine/effects.ts";
import { compileFlow } from "../../../worker/voice/engine/flow.ts";
import { startCall } from "../../../worker/voice/engine/step.ts";
import { createElseEdge } from "../../support/edges.ts";
import { buildVoiceDocument } from "./documents.ts";

/** Returns the effects of a step that speaks, sends a request with `wait: false`, and then sends an awaited one. */
function getOpeningEffects() {
  const request = { url: "http://127.0.0.1/unused" };
  const document = buildVoiceDocument(
    [],
    [
      { id: "greet", type: "conversation", firstMessage: "Hello.", wait: false },
      { id: "notify", type: "request", request, wait: false },
      { id: "lookup", type: "request", request },
    ],
    [createElseEdge("greet", "notify"), createElseEdge("notify", "lookup")],
  );
  return startCall(compileFlow(document), {}, { now: 0, call: { id: "call", channel: "text" } }).effects;
}

test("groupEffects does not treat a request with wait: false as blocking", () => {
  expect(groupEffects(getOpeningEffects())).toMatchObject({
    lines: [{ text: "Hello." }],
    asyncEffects: [{ nodeId: "notify" }, { nodeId: "lookup" }],
    blockingEffect: { nodeId: "lookup" },
  });
});

test("dispatchEffect passes a request with wait: false to the webhook handler", () => {
  const effects: AsyncEffect[] = [...groupEffects(getOpeningEffects()).asyncEffects, { type: "end", outcome: "done" }];
  const handlerNames = effects.map((effect) =>
    dispatchEffect(effect, {
      decide: () => "decide",
      request: () => "request",
      webhook: () => "webhook",
      transfer: () => "transfer",
      end: () => "end",
    }),
  );
  expect(handlerNames).toEqual(["webhook", "request", "end"]);
});
