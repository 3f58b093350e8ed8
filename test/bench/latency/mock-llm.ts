import { hash } from "node:crypto";
import type { MockLlm } from "../../mocks/llm/mock-llm.ts";
import { getLastUserTurn, getVerbatimLine, type LlmHandler, type Prompt } from "../../mocks/llm/types.ts";
import type { Turn, Workload } from "./workloads/workload.ts";

/** Prefix length that uniquely identifies a node's prompt. */
const PROMPT_PREFIX_LENGTH = 36;

/** Builds a reply of typical length that contains `nodeId` and a hash of `words`. */
function buildGeneratedReply(nodeId: string | undefined, words: string): string {
  return `On ${nodeId}, point ${hash("sha1", words).slice(0, 4)}: I can help with that. Which part shall I explain?`;
}

export function getExpectedReply({ line, isGenerated, to, words }: Turn): string {
  return [line, isGenerated && buildGeneratedReply(to, words)].filter(Boolean).join(" ");
}

/**
 * Configures `llm` for both systems. Responses depend only on the prompt: Director requests use the registered intents,
 * and peer agents select the expected handoff immediately.
 */
export function registerIntents(llm: MockLlm, workloads: Workload[]): void {
  const scenarios = workloads.flatMap(({ scenarios, pastCalls }) => [...scenarios, ...pastCalls]);
  const turns = scenarios.flatMap(({ flow, turns }) => turns.map((turn) => ({ flow, ...turn })));
  const nodes = workloads.flatMap(({ buildDocuments }) =>
    Object.values(buildDocuments("")).flatMap(({ nodes }) => nodes),
  );
  for (const { words, intent } of turns) llm.intents.set(words, intent);

  function respondAsPeerAgent({ context, tools }: Prompt, flow: string, nodeId: string): ReturnType<LlmHandler> {
    const words = getLastUserTurn(context);
    if (!context.length) return { text: scenarios.find((scenario) => scenario.flow === flow)?.greeting };
    const isAfterHandoff = context.at(-1)?.role === "result";
    const turn = turns.find(
      (candidate) =>
        candidate.flow === flow &&
        candidate.words === words &&
        (isAfterHandoff ? candidate.to : candidate.from) === nodeId,
    );
    const handoff = tools.find(
      ({ name }) => !isAfterHandoff && name === `transfer_to_${turn?.to}` && turn?.to !== nodeId,
    );
    if (!handoff)
      return { text: turn ? getExpectedReply(turn).replace(/[[\]]/g, "") : buildGeneratedReply(nodeId, words) };
    const parameterNames = Object.keys(handoff.parameters?.properties ?? {});
    const args = Object.fromEntries(
      parameterNames.map((name) => [name, turn?.intent.values?.[name]?.toString() ?? null]),
    );
    return { calls: [{ name: handoff.name, arguments: args }] };
  }

  llm.handler = (prompt) => {
    const { instructions, context, forcedTool, schema } = prompt;
    if (forcedTool || schema || getVerbatimLine(prompt)) return undefined;
    const [, flow, nodeId] = instructions.match(/^Step: (\S+) (\S+)$/m) ?? [];
    if (flow && nodeId) return respondAsPeerAgent(prompt, flow, nodeId);
    const promptNode = nodes.find(
      (node) => "prompt" in node && node.prompt && instructions.includes(node.prompt.slice(0, PROMPT_PREFIX_LENGTH)),
    );
    // Excludes the parenthesized user notes that separate consecutive agent messages, which are not caller turns.
    const contextWithoutNotes = context.filter((item) => item.role !== "user" || !/^\(.*\)$/.test(item.text));
    return { text: buildGeneratedReply(promptNode?.id, getLastUserTurn(contextWithoutNotes)) };
  };
}
