import { buildChatObjectName, getChatStub, type TranscriptMessage } from "../agents/chat/stub.ts";
import type { AgentDocument } from "../agents/document.ts";
import { describeVoiceAgent, type VoiceAgent } from "../agents/voice-agent.ts";
import type { Env } from "../env.ts";
import type { JsonObject } from "../graph/json.ts";
import { splitModel } from "../outbound/models/providers.ts";
import { registerMemory } from "../store/agents/memories.ts";
import type { CallConfig } from "../voice/call/call-config.ts";
import type { VoiceDocument } from "../voice/document.ts";
import { getReferencedNames } from "../voice/engine/scope.ts";
import type { HistoryEntry } from "../voice/history.ts";
import type { SpeechSettings } from "../voice/speech/settings.ts";
import { type CallInit, type CallMetadata, createNotVoiceError } from "./callable-workflow.ts";
import { ServiceError } from "./errors.ts";

const PROVIDERS = new Map<string, SpeechSettings["provider"]>([
  ["openai", "openai"],
  ["gemini", "gemini"],
  ["google", "gemini"],
  ["cascade", "cascade"],
]);

/**
 * Compiles an Agent node to a single-node voice workflow. The Start node receives `input` and `call`. Caller id can be
 * spoofed, so it selects a memory only if the node's memory id template references it.
 */
export async function buildAgentCallInit(
  env: Env,
  document: AgentDocument,
  metadata: CallMetadata,
  input: JsonObject,
): Promise<CallInit> {
  const { id, channel, from = null, to = null } = metadata;
  const agent = describeVoiceAgent(document, { ...input, call: { id, channel, from, to } });
  if (!agent) throw createNotVoiceError();
  if (agent.voice.provider && !getSpeechProvider(agent.voice)) {
    throw new ServiceError(
      "invalid",
      `The agent's voice.provider is "${agent.voice.provider}"; expected one of: ${[...PROVIDERS.keys()].join(", ")}.`,
    );
  }
  const speech = resolveAgentSpeechSettings(agent, metadata);
  const { messages: memoryMessages = [], memory } = await loadMemory(env, agent, metadata);
  const initialHistory = [...agent.predefined, ...memoryMessages].map(
    ({ role, text }): HistoryEntry => ({ role: role === "user" ? "caller" : "agent", text }),
  );
  return {
    config: { ...metadata, document: compileAgent(agent), speech, initialHistory, memory },
    variables: agent.scope,
  };
}

function compileAgent({
  nodeId,
  system,
  voice: { firstMessage },
  scope,
  tools: declaredTools,
}: VoiceAgent): VoiceDocument {
  // Makes MCP tool names unique, because several nodes can use the same server. These names are not sent to the model.
  const tools = declaredTools.map(({ map: _map, ...tool }, index) =>
    tool.type === "mcp" ? { ...tool, name: `${tool.name}_${index}` } : tool,
  );
  const referencedNames = new Set(getReferencedNames([tools, firstMessage]));
  // `system` is already rendered and may contain user input, so template delimiters are escaped.
  const prompt = system.replace(/\{(?=[{%#])/g, '{{ "{" }}') || "Help the caller. Be brief.";
  return {
    format: 1,
    kind: "voice",
    start: nodeId,
    variables: Object.keys(scope).flatMap((name) =>
      referencedNames.has(name) ? { name, type: "json", input: true } : [],
    ),
    tools,
    nodes: [{ id: nodeId, type: "conversation", prompt, firstMessage, tools: tools.map(({ name }) => name) }],
  };
}

function getSpeechProvider({ provider = "" }: VoiceAgent["voice"]): SpeechSettings["provider"] {
  return PROVIDERS.get(provider.trim().toLowerCase());
}

/** If no provider is configured, defaults to the provider of the agent's model, if that supports speech. */
export function resolveAgentSpeechSettings(
  { voice, model }: Pick<VoiceAgent, "voice" | "model">,
  { speech, channel }: Pick<CallMetadata, "speech" | "channel">,
): SpeechSettings {
  const provider =
    getSpeechProvider(voice) ?? speech.provider ?? PROVIDERS.get(splitModel(model ?? "")?.provider ?? "");
  const providerSettings = provider === speech.provider ? speech : {};
  // On Gemini the LLM processes the audio of each turn, and the agent's model may be too slow for that.
  const textModel = provider === "gemini" && channel !== "text" ? providerSettings.textModel : model;
  return {
    ...speech,
    provider,
    model: voice.model || providerSettings.model,
    voice: voice.voice || providerSettings.voice,
    textModel,
  };
}

async function loadMemory(
  env: Env,
  { nodeId, memory }: VoiceAgent,
  { workflowId, ran }: CallMetadata,
): Promise<{ messages?: TranscriptMessage[]; memory?: CallConfig["memory"] }> {
  if (!memory) return {};
  const address = { workflowId, draft: ran === "draft", id: memory.id };
  const [messages] = await Promise.all([
    getChatStub(env, address).readMemory(nodeId, memory),
    registerMemory(env.DB, address),
  ]);
  return { messages, memory: { chat: buildChatObjectName(address), nodeId } };
}
