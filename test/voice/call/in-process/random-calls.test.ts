import { expect, test } from "vitest";
import { createSeededRandom } from "../../../mocks/latency.ts";
import { createElseEdge, createErrorEdge } from "../../../support/edges.ts";
import { buildEndNode, buildGeneratedNode, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { API_URL, startTestCall } from "./harness.ts";

const SEEDS = Array.from({ length: 60 }, (_, seed) => seed);
const ACTION_COUNT = 25;
const PHRASES = [
  "yes",
  "no",
  "uh huh",
  "um",
  "savings",
  "checking",
  "yes but",
  "wait",
  "four one five",
  "i am not sure",
];

/** Workflow that loops while the user confirms, with one GET and one POST per iteration. */
const document = buildVoiceDocument(
  [
    buildQuestionNode("account", "Welcome to the bank. Which account is it?", { require: ["account"] }),
    { id: "find", type: "request", request: { url: API_URL }, filler: "One moment." },
    buildGeneratedNode("confirm", "That costs ten dollars. Do you agree?", { require: ["agreed"] }),
    { id: "pay", type: "request", request: { url: API_URL, body: { account: "{{ account }}" } } },
    buildEndNode("done"),
  ],
  [
    createElseEdge("account", "find"),
    createElseEdge("find", "confirm"),
    { from: "confirm", to: "pay", type: "equation", condition: "{{agreed}} == true" },
    createElseEdge("confirm", "account"),
    createElseEdge("pay", "account"),
    createErrorEdge("pay", "done"),
  ],
  {
    variables: [
      { name: "account", type: "string", options: ["checking", "savings"] },
      { name: "agreed", type: "boolean" },
    ],
    settings: { silence: { seconds: 4, reminders: 1 } },
  },
);

test.each(SEEDS)("random input with seed %i produces a consistent record, and never hangs the call", async (seed) => {
  const random = createSeededRandom(seed);
  const pickOne = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;
  const options = { hasStreamingStt: random() < 0.7, acceptsAudio: random() < 0.5, apiDelayMs: 1_500 * random() };
  const call = await startTestCall(document, options);
  const actions = [
    ...Array(5).fill(() => call.say(pickOne(PHRASES))),
    async () => {
      await call.waitUntil(() => call.transport.hasEnded || call.lifecycle.active!.session.runner.isIdle);
      await call.say(call.record.node === "account" ? "savings" : "yes");
    },
    () => call.sendNoise(pickOne([60, 200, 2_500])),
    () => call.sendFrames(Array(100).fill(undefined)),
    () => call.stt.streams.at(-1)?.isOpen && call.stt.failStream(),
    () => call.handlers.onDtmf("9#"),
  ];
  for (let actionIndex = 0; actionIndex < ACTION_COUNT; actionIndex++) {
    await pickOne([...actions, actions[5], actions[5]])();
    await call.sendSilence(pickOne([0, 200, 500, 800, 1_500, 3_000]));
  }
  if (random() < 0.5) call.handlers.onHangup();
  await call.waitForEnd();

  const { events, path, outcome } = call.record;
  const posts = call.requests.filter(({ method }) => method === "POST");
  const turns = call.getEvents("caller").flatMap(({ early, turn }) => (early ? [] : turn));
  expect(["silence", "hang-up"]).toContain(outcome);
  expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, index) => index));
  expect(turns).toEqual(turns.map((_, index) => index + 1));
  expect(posts).toHaveLength(path.filter((node) => node === "pay").length);
  expect(new Set(call.requests.map(({ key }) => key)).size).toBe(call.requests.length);
  expect(call.getEvents("tool")).toHaveLength(path.filter((node) => node === "pay" || node === "find").length);
  expect(call.stt.streams.filter(({ isOpen }) => isOpen)).toEqual([]);
});
