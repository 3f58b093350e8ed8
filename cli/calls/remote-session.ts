import type { VoiceDocument } from "../../worker/voice/document.ts";
import type { TurnResponse } from "../../worker/voice/record.ts";
import { requestApi, type Server } from "../api-client.ts";
import { buildWorkflowPath, findWorkflow } from "../sync/remote.ts";
import { type CallOptions, parseVariableFlags, type TextSession } from "./text-session.ts";

export async function startRemoteSession(
  server: Server,
  idOrName: string,
  options: CallOptions & { draft?: boolean },
): Promise<TextSession> {
  const { draft, now } = options;
  const workflow = await findWorkflow(server, idOrName);
  const variables = parseVariableFlags(options.var, workflow.draft as VoiceDocument);
  const request = { channel: "text", variables, now, draft };
  const greetingTurn = await requestApi<TurnResponse>(
    server,
    "POST",
    `${buildWorkflowPath(workflow.id)}/calls`,
    request,
  );
  if (!draft && !workflow.enabled)
    greetingTurn.notices.push("The workflow is not enabled, so this is its Behavior prompt.");
  const path = `/calls/${greetingTurn.callId}`;
  return {
    greetingTurn,
    submitTurn: (input) => requestApi(server, "POST", `${path}/turns`, input),
    hangUp: () => requestApi(server, "POST", `${path}/hangup`),
  };
}
