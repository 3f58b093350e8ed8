import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { createSeededRandom } from "../../../mocks/latency.ts";
import { insertPauses, type Scenario, shuffleItems, type Turn, type Workload } from "./workload.ts";

const START = "greeting";
const GREETING = "Thanks for calling Harbour Travel. How can I help?";
const GLOBAL_PROMPT = [
  "You answer the phone for Harbour Travel, an agency that sells package holidays and handles changes to them.",
  "You are warm, quick and exact. This is a phone call: answer in one or two short sentences, ask one question at a time, and never use lists or symbols.",
  "Never invent a price, a date or a promise. If you do not know something, say so and offer to have a colleague call back.",
  "The office is open from eight to eight on weekdays and from nine to five on Saturdays. Never ask for a card number.",
].join(" ");

const TOPICS = ["bookings", "flights", "hotels", "baggage", "insurance", "payments", "visas", "cruises", "refunds"];
/** Offsets into `TOPICS` of a node's edge destinations, from most to least frequent. */
const STRIDES = [1, 4, 7];
/** Permutations of `STRIDES` that determine each node's edge order. */
const EDGE_ORDERS = ["120", "201", "012", "210", "021", "102"];

const REQUESTS = [
  (topic: string) => `${topic} please`,
  (topic: string) => `I was hoping to ask you about ${topic}`,
  (topic: string) => `could we go over the ${topic} next`,
];
const QUESTIONS = [
  "sorry what was that",
  "how long does that usually take",
  "is that the same for children",
  "I am not sure what you mean",
];

const TURNS_PER_CALL = 7;
const PAST_CALL_COUNT = 60;

function getDestination(from: string, rank: number): string {
  return TOPICS[(TOPICS.indexOf(from) + STRIDES[rank]!) % TOPICS.length]!;
}

/** Workflow with a fixed greeting, in which an LLM classifies each edge and generates each reply. */
const document: VoiceDocument = {
  format: 1,
  kind: "voice",
  settings: { globalPrompt: GLOBAL_PROMPT },
  start: START,
  nodes: [
    { id: START, type: "conversation", firstMessage: GREETING, prompt: "Find out what the caller needs." },
    ...TOPICS.map((topic) => ({
      id: topic,
      type: "conversation" as const,
      prompt: `Help the caller with ${topic}. First find out which trip it concerns and what they need. Explain what the agency can and cannot do about it, and what it would cost, in plain words. Check that they have understood, then ask whether there is anything else.`,
    })),
  ],
  edges: [START, ...TOPICS].flatMap((from, index) =>
    [...EDGE_ORDERS[index % EDGE_ORDERS.length]!].map((rank) => {
      const to = getDestination(from, Number(rank));
      return { from, to, type: "prompt", condition: `The caller wants to talk about ${to}` };
    }),
  ),
};

/** Samples without replacement and reshuffles when empty, so that short runs keep the proportions of `items`. */
function createSampler<Item>(items: Item[], random: () => number): () => Item {
  let remaining: Item[] = [];
  return () => {
    if (!remaining.length) remaining = shuffleItems(items, random);
    return remaining.pop()!;
  };
}

function generateScenarios(count: number, random: () => number): Scenario[] {
  const sampleIsTransition = createSampler([...Array(7).fill(true), ...Array(3).fill(false)], random);
  const sampleRank = createSampler([0, 0, 0, 0, 0, 0, 1, 1, 1, 2], random);
  const sampleRequest = createSampler(REQUESTS, random);
  const sampleQuestion = createSampler(QUESTIONS, random);
  return Array.from({ length: count }, () => {
    const turns: Turn[] = [];
    for (let from = START; turns.length < TURNS_PER_CALL; from = turns.at(-1)!.to) {
      const to = sampleIsTransition() ? getDestination(from, sampleRank()) : from;
      const utterance =
        to === from ? { words: sampleQuestion(), intent: {} } : { words: sampleRequest()(to), intent: { matches: to } };
      turns.push({ ...utterance, from, to, isGenerated: true });
    }
    return { flow: "travel", greeting: GREETING, turns };
  });
}

export function createGeneratedWorkload(count: number, seed: number): Workload {
  const random = createSeededRandom(seed);
  return {
    name: "generated",
    buildDocuments: () => ({ travel: document }),
    scenarios: insertPauses(generateScenarios(count, random), random),
    pastCalls: generateScenarios(PAST_CALL_COUNT, random),
  };
}
