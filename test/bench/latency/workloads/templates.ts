import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { buildVoiceTemplates } from "../../../../worker/voice/templates/catalog.ts";
import { createSeededRandom } from "../../../mocks/latency.ts";
import { matchesCondition } from "../../../mocks/llm/intents.ts";
import { type Step, TEMPLATE_CALLS } from "./template-calls.ts";
import { insertPauses, type Scenario, type Turn, type Workload } from "./workload.ts";

function buildDocuments(origin: string): Record<string, VoiceDocument> {
  const templates = buildVoiceTemplates(origin).filter(({ id }) =>
    TEMPLATE_CALLS.some(([template]) => template === id),
  );
  return Object.fromEntries(templates.map(({ id, document }) => [id, document]));
}

function buildScenario(flow: string, steps: Step[]): Scenario {
  const { start = "", nodes, edges = [] } = buildDocuments("")[flow]!;
  const getNodeMessage = (id: string) => {
    const node = nodes.find((candidate) => candidate.id === id)!;
    return "firstMessage" in node ? node.firstMessage : "message" in node ? node.message : undefined;
  };
  const isAnnouncement = nodes.some((node) => node.id === start && "wait" in node && node.wait === false);
  const greetingNodeIds = isAnnouncement ? [start, edges.find(({ from }) => from === start)!.to] : [start];

  const turns: Turn[] = [];
  for (const [words, intent, reply] of steps) {
    const from = turns.at(-1)?.to ?? greetingNodeIds.at(-1)!;
    const triggeredGlobal = nodes.find(
      ({ global }) => global?.type === "prompt" && matchesCondition(intent, global.condition!),
    );
    const replyNodeId = reply?.to ?? triggeredGlobal?.id;
    const line = reply?.line ?? (replyNodeId && getNodeMessage(replyNodeId));
    turns.push({ words, intent, from, to: reply?.to ?? from, line, isGenerated: !reply });
  }
  return { flow, greeting: greetingNodeIds.map(getNodeMessage).join(" "), turns };
}

/** Creates a workload from the three unmodified templates. */
export function createTemplatesWorkload(count: number, seed: number): Workload {
  const scenarios = Array.from({ length: count }, (_, index) =>
    buildScenario(...TEMPLATE_CALLS[index % TEMPLATE_CALLS.length]!),
  );
  return {
    name: "templates",
    buildDocuments,
    scenarios: insertPauses(scenarios, createSeededRandom(seed)),
    pastCalls: [],
  };
}
