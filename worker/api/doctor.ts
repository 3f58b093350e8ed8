import { createRoute } from "@hono/zod-openapi";
import type { Env } from "../env.ts";
import { listModelReferences, type ModelReferences } from "../store/named-models.ts";
import type { WorkflowModels } from "../voice/doctor/check-targets.ts";
import { doctorReportSchema } from "../voice/doctor/report.ts";
import { resolvePrimaryProvider } from "../voice/speech/providers.ts";
import type { SpeechSettings } from "../voice/speech/settings.ts";
import { selectStreamingSttService } from "../voice/speech/stt/service-selection.ts";
import { createRouter, defineJsonResponse, errorResponses } from "./router.ts";

async function resolveWorkflowModels(
  env: Env,
  { name, isLive, speech, director, agents }: ModelReferences<SpeechSettings>,
): Promise<WorkflowModels> {
  const { resolveAgentSpeechSettings } = await import("../services/voice-agent.ts");
  const agentSpeechSettings = agents.flatMap(({ model, voice }) =>
    voice
      ? resolveAgentSpeechSettings(
          { model: model ?? undefined, voice: voice === true ? {} : voice },
          { speech, channel: "phone" },
        )
      : [],
  );
  const configuredSpeech = [speech, ...agentSpeechSettings].filter(
    ({ provider, model, voice }) => provider || model || voice,
  );
  const textModels = [director, speech.textModel, speech.fallback?.textModel, ...agents.map(({ model }) => model)];
  return {
    workflow: name,
    isLive,
    textModels: textModels.flatMap((model) => model?.trim() || []),
    speech: [
      ...configuredSpeech.map((settings) => resolvePrimaryProvider(env, settings)),
      ...(speech.fallback ? [speech.fallback] : []),
    ],
    stt: [speech, ...agentSpeechSettings].flatMap(
      (settings) => selectStreamingSttService(env, resolvePrimaryProvider(env, settings), settings.fallback) ?? [],
    ),
  };
}

export const doctorRoutes = createRouter().openapi(
  createRoute({
    method: "post",
    path: "/doctor",
    tags: ["Settings"],
    summary: "Check each configured provider with one short, billed request",
    responses: { 200: defineJsonResponse(doctorReportSchema, "The result of each check"), ...errorResponses },
  }),
  async (c) => {
    const [{ runDoctorChecks }, workflows] = await Promise.all([
      import("../voice/doctor/run-checks.ts"),
      listModelReferences<SpeechSettings>(c.env.DB),
    ]);
    const checks = await runDoctorChecks(
      c.env,
      await Promise.all(workflows.map((workflow) => resolveWorkflowModels(c.env, workflow))),
    );
    return c.json({ ok: checks.every(({ status }) => status !== "failed"), checks }, 200);
  },
);
