import { expect, test } from "vitest";
import { createSeededRandom } from "../../../mocks/latency.ts";
import { IntentRegistry } from "../../../mocks/llm/intents.ts";
import { createElseEdge } from "../../../support/edges.ts";
import { buildGeneratedNode, buildPromptEdge, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { API_URL, type HarnessOptions, startTestCall } from "./harness.ts";

const CALL_COUNT = 8;
const NODE_IDS = ["a", "b", "c", "d"];
const TURNS = {
  "take me north": { matches: "north" },
  "off to the south": { matches: "south" },
  "i would say five": { values: { count: 5 } },
  "make it nine": { values: { count: 9 } },
  "how much": {},
  "no idea at all": {},
};
const intents = new IntentRegistry();
for (const [text, intent] of Object.entries(TURNS)) intents.set(text, intent);

function generateWorkflowAndScript(seed: number) {
  const random = createSeededRandom(seed);
  const pickOne = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;
  const nodes = [
    ...NODE_IDS.map((id) =>
      pickOne([buildGeneratedNode, buildQuestionNode])(id, `At ${id}${pickOne(["", " with {{count}}"])}?`, {
        extract: ["count"],
      }),
    ),
    { id: "note", type: "request", request: { url: API_URL, body: { count: "{{ count }}" } } },
    buildQuestionNode("price", "Ten.", { global: { type: "keywords", keywords: ["how much"], cooldown: 1 } }),
  ];
  const edges = NODE_IDS.flatMap((id) => [
    { from: id, to: pickOne(NODE_IDS), type: "equation", condition: `{{count}} == ${pickOne([5, 9])}` },
    buildPromptEdge(id, "Goes north", pickOne([...NODE_IDS, "note"])),
    buildPromptEdge(id, "Goes south", pickOne([...NODE_IDS, "note"])),
  ]);
  const variables = [{ name: "count", type: "integer" }];
  return {
    document: buildVoiceDocument(nodes, [...edges, createElseEdge("note", "a")], { variables }),
    script: Array.from({ length: 5 }, () => pickOne(Object.keys(TURNS))),
  };
}

async function runCall(seed: number, options: HarnessOptions) {
  const { document, script } = generateWorkflowAndScript(seed);
  const call = await startTestCall(document, { ...options, intents });
  for (const turn of script) {
    const [firstWord, ...otherWords] = turn.split(" ");
    await call.waitForLine("?");
    await call.say(firstWord!, 300, otherWords.join(" "));
  }
  await call.waitForLine("?");
  const { path, variables, timings } = call.record;
  const requestBodies = call.requests.map(({ body }) => body);
  return {
    result: { path, variables, requestBodies, transcript: call.transcript, playedText: call.transport.playedText },
    predictions: timings.map(({ guess }) => guess),
  };
}

test("random calls have the same path, variables and requests with latency optimizations enabled and disabled", async () => {
  const pathLengths: number[] = [];
  const predictions = new Set<unknown>();
  for (let seed = 0; seed < CALL_COUNT; seed++) {
    const baseline = await runCall(seed, { speech: { guesses: 0 } });
    const optimized = await runCall(seed, {
      speech: { guesses: 4 },
      acceptsAudio: true,
      hasStreamingStt: seed % 2 > 0,
    });
    expect(optimized.result, `seed ${seed}`).toEqual(baseline.result);
    pathLengths.push(baseline.result.path.length);
    for (const prediction of optimized.predictions) predictions.add(prediction);
  }
  expect(Math.max(...pathLengths)).toBeGreaterThan(3);
  expect(predictions).toEqual(new Set(["right", "wrong", "none"]));
});
