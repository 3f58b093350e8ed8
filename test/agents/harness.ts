import { setImmediate as tick } from "node:timers/promises";
import { agentDocumentSchema } from "../../worker/agents/document.ts";
import type { Exchange } from "../../worker/agents/memory/exchange.ts";
import { isTerminal, type RunEvent, ZERO_USAGE } from "../../worker/agents/run/events.ts";
import { executeNodeRun } from "../../worker/agents/run/execute-node.ts";
import { Execution } from "../../worker/agents/run/execution.ts";
import { buildRunRecord } from "../../worker/agents/run/serialize.ts";
import type { ModelRequest, Services } from "../../worker/agents/run/services.ts";
import type { RunHeader } from "../../worker/agents/run/state.ts";
import type { ToolInvocation } from "../../worker/graph/tool.ts";
import { buildToolDefinitions } from "../../worker/outbound/tools.ts";
import { isPaired } from "../mocks/models/protocol.ts";
import { buildHttpTool } from "./documents.ts";

type MockReply = { text?: string; calls?: [string, unknown][] };
type MockModel = (request: ModelRequest, requestCount: number) => MockReply | Promise<MockReply>;

export const waitForever = () => new Promise<never>(() => {});

/** Returns a mock model that returns `replies` in order and then repeats the last one. */
export const createScriptedModel =
  (...replies: MockReply[]): MockModel =>
  (_, requestCount) =>
    replies[Math.min(requestCount, replies.length) - 1]!;

export async function waitForCondition(predicate: () => unknown) {
  for (let tickCount = 0; !predicate(); tickCount++) {
    if (tickCount > 10_000) throw new Error(`waitForCondition timed out after ${tickCount} ticks: ${predicate}`);
    await tick();
  }
}

/**
 * Runs the engine without the Workers runtime. Models and tools are mock functions keyed by name. A tool fails by
 * throwing.
 */
export function createHarness(
  models: Record<string, MockModel> = {},
  tools: Record<string, (invocation: ToolInvocation) => any> = {},
) {
  const modelRequests: Record<string, ModelRequest[]> = Object.fromEntries(
    Object.keys(models).map((name) => [name, []]),
  );
  const toolInvocations: ToolInvocation[] = [];
  const memories = new Map<string, Map<string, Exchange>>();
  const clock = { now: 1_000_000 };
  let runCount = 0;

  const services: Omit<Services, "storeEvents"> = {
    now: () => clock.now,
    offerTools: (declaredTools, scope) => buildToolDefinitions({} as any, declaredTools, scope),
    async callModel(request) {
      const steps = request.messages.map((message) =>
        message.role === "tool"
          ? { result: message.id }
          : { calls: (message as any).toolCalls?.map(({ id }: any) => id) ?? [] },
      );
      if (!isPaired(steps)) throw new Error("unpaired tool call");
      const name = request.settings.model!.replace("custom/", "");
      const requestCount = modelRequests[name]!.push(request);
      const { text = "", calls = [] } = await models[name]!(request, requestCount);
      if (text) request.onDelta?.(text);
      const toolCalls = calls.map(([tool, args], index) => ({ id: `call_${index}`, name: tool, args: args as any }));
      return { text, toolCalls, usage: { ...ZERO_USAGE, totalTokens: 15 } };
    },
    async invokeTool(invocation) {
      toolInvocations.push(invocation);
      try {
        return {
          ok: true,
          value: await (tools[invocation.tool.name] ?? (() => ({ [invocation.tool.name]: true })))(invocation),
        };
      } catch (error) {
        return { ok: false, reason: "status", message: (error as Error).message };
      }
    },
    getMemoryStore(nodeId, memoryId) {
      const exchanges = memories.get(`${nodeId}:${memoryId}`) ?? new Map<string, Exchange>();
      memories.set(`${nodeId}:${memoryId}`, exchanges);
      return {
        loadWindow: async () => ({ exchanges: [...exchanges.values()] }),
        saveExchange: async (exchange) => void exchanges.set(exchange.id, exchange),
        saveSummary: async () => {},
      };
    },
  };

  /** Starts a run. `stored` is the event log of an earlier execution to resume from. */
  function start(
    partialDocument: any,
    input = {},
    { stored = [] as RunEvent[], header = {} as Partial<RunHeader> } = {},
  ) {
    const declared = new Set(partialDocument.tools.map(({ name }: any) => name));
    const defaultTools = partialDocument.nodes
      .filter(({ type, tool }: any) => type === "tool" && !declared.has(tool))
      .map(({ tool }: any) => buildHttpTool(tool));
    const document = agentDocumentSchema.parse({
      ...partialDocument,
      tools: [...partialDocument.tools, ...defaultTools],
    });
    const commits: RunEvent[][] = [];
    const execution = new Execution(
      {
        id: `run${++runCount}`,
        workflowId: "w",
        version: 1,
        document,
        start: "start",
        input,
        trigger: "api",
        depth: 0,
        chatId: null,
        startedAt: clock.now,
        ...header,
      },
      structuredClone(stored),
      { ...services, storeEvents: (events) => void commits.push(JSON.parse(JSON.stringify(events))) },
      executeNodeRun,
    );
    execution.start();
    execution.processTimeouts();
    const { state } = execution;
    const getRecord = (): any => buildRunRecord(state);
    const waitForResult = () =>
      execution.waitUntil(() => isTerminal(state.status) || state.status === "blocked").then(getRecord);
    return { execution, commits, getRecord, waitForResult };
  }

  return {
    start,
    run: (...args: Parameters<typeof start>) => start(...args).waitForResult(),
    modelRequests,
    toolInvocations,
    clock,
    memories,
  };
}

export function throwToolError(): never {
  throw new Error("The server responded with status 400");
}
