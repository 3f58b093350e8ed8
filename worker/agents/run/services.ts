import type { JsonObject } from "../../graph/json.ts";
import type { Tool, ToolDefinition, ToolInvocation, ToolResult } from "../../graph/tool.ts";
import type { AgentNodeOf } from "../document.ts";
import type { Message, ModelToolCall, ReasoningBlock } from "../loop/message.ts";
import type { Exchange, MemoryQuery, MemoryWindow, Summary } from "../memory/exchange.ts";
import type { RunEvent, TokenUsage } from "./events.ts";

export interface ModelRequest {
  settings: Pick<AgentNodeOf<"agent">, "model" | "temperature" | "thinkingTokens" | "cache" | "stream" | "output">;
  system: string;
  messages: Message[];
  tools: Pick<ToolDefinition, "name" | "description" | "parameters">[];
  toolChoice: "auto" | "required" | "none" | { name: string };
  signal: AbortSignal;
  onDelta?(text: string): void;
  onRetry?(error: string): void;
}

export interface ModelReply {
  text: string;
  toolCalls: ModelToolCall[];
  reasoning?: ReasoningBlock[];
  usage: TokenUsage;
}

/** The memory of one node under one memory id. */
export interface MemoryStore {
  loadWindow(request: MemoryQuery): Promise<MemoryWindow>;
  /** Upserts by `exchange.id`. */
  saveExchange(exchange: Exchange): Promise<void>;
  saveSummary(summary: Summary): Promise<void>;
}

/** The external dependencies of a run. */
export interface Services {
  now(): number;
  /** Persists `events`. Outbound messages sent after this call must be delayed until the write is durable. */
  storeEvents(events: RunEvent[]): void;
  callModel(request: ModelRequest): Promise<ModelReply>;
  offerTools(tools: Tool[], scope: JsonObject): Promise<ToolDefinition[]>;
  invokeTool(invocation: ToolInvocation, signal: AbortSignal): Promise<ToolResult>;
  getMemoryStore(nodeId: string, memoryId: string): MemoryStore;
}
