import type { Env } from "../../env.ts";
import { isJsonObject } from "../../graph/json.ts";
import { findMissingModelEnvVar } from "../../outbound/models/providers.ts";
import { buildToolDefinitions } from "../../outbound/tools.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import type { CallConfig } from "../../voice/call/call-config.ts";
import {
  createTextClassifier,
  selectDirectorModel,
  selectReplyModel,
} from "../../voice/call/session/model-selection.ts";
import type { ScenarioModels } from "../../voice/scenarios/live-model-driver.ts";
import { InconclusiveError } from "../../voice/scenarios/result.ts";
import { streamReply } from "../../voice/speech/llm.ts";

/** Creates the models of a text call. MCP tools are not discovered, so the only outbound requests are to models. */
export function createScenarioModels(env: Env, config: Pick<CallConfig, "speech" | "document">): ScenarioModels {
  const model = selectReplyModel(config, env);
  const onUsage = (): void => {};
  return {
    missingSetting:
      findMissingModelEnvVar(env, model) ?? findMissingModelEnvVar(env, selectDirectorModel(env, config, false)),
    createClassifier: (messages) => createTextClassifier(env, config, messages, onUsage),
    async generateReply({ instructions, tools: declaredTools }, history) {
      const tools = await buildToolDefinitions(
        env,
        declaredTools.filter(({ type }) => type !== "mcp"),
        {},
      );
      let text = "";
      const onText = (delta: string): void => {
        text += delta;
      };
      const request = { instructions, tools, history: history.filter((entry) => entry.role === "tool" || entry.text) };
      const toolCalls = await streamReply({ env, model, onUsage }, request, onText, new AbortController().signal).catch(
        (error: unknown) => {
          throw new InconclusiveError(getErrorMessage(error));
        },
      );
      const calls = toolCalls.flatMap(({ name, args: argsJson }) => {
        const definition = tools.find((tool) => tool.name === name);
        const args: unknown = JSON.parse(argsJson);
        return definition && isJsonObject(args) ? [{ tool: definition.tool.name, args }] : [];
      });
      return { text: text.trim(), ...(toolCalls.length > 0 && { calls }) };
    },
  };
}
