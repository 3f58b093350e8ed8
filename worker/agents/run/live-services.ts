import type { Env } from "../../env.ts";
import { buildToolDefinitions, invokeTool } from "../../outbound/tools.ts";
import { runWithRetry } from "../../primitives/retry.ts";
import { registerMemory } from "../../store/agents/memories.ts";
import { buildChatAddress, type ChatStub, getChatStub } from "../chat/stub.ts";
import type { Services } from "./services.ts";
import type { RunHeader } from "./state.ts";

export function createLiveServices(env: Env, header: RunHeader, store: Services["storeEvents"]): Services {
  return {
    now: () => Date.now(),
    storeEvents: store,
    callModel: async (request) => (await import("../model/call-model.ts")).callModel(env, header.workflowId, request),
    offerTools: (tools, scope) => buildToolDefinitions(env, tools, scope),
    invokeTool: (invocation, signal) => invokeTool(env, invocation, signal),
    getMemoryStore(nodeId, memoryId) {
      const address = buildChatAddress(header, memoryId);
      const chatId = header.chatId ?? undefined;
      // These operations are idempotent, so each is retried once with a new stub in case the Chat object was reset.
      const callChatWithRetry = <Result>(operation: (chat: ChatStub) => Promise<Result>): Promise<Result> =>
        runWithRetry(() => operation(getChatStub(env, address)), { delaysMs: [0] });
      return {
        loadWindow: (request) => callChatWithRetry((chat) => chat.recall(nodeId, request)),
        saveExchange: (exchange) =>
          callChatWithRetry(async (chat) => {
            const isIndexed = memoryId === chatId || (await registerMemory(env.DB, address, chatId));
            if (isIndexed) await chat.remember(nodeId, exchange, chatId);
          }),
        saveSummary: (summary) => callChatWithRetry((chat) => chat.keepSummary(nodeId, summary)),
      };
    },
  };
}
