import { createRoute } from "@hono/zod-openapi";
import type { Settings } from "../env.ts";
import { findMissingProviderEnvVar, MODEL_PROVIDERS, PROVIDERS } from "../outbound/models/providers.ts";
import { readRetentionDays, writeRetentionDays } from "../store/preferences.ts";
import { findMissingServiceEnvVar, SERVICES } from "../voice/speech/cascade/services.ts";
import { createProvider, resolvePrimaryProvider } from "../voice/speech/providers.ts";
import { buildCarrierWebhookUrl } from "./numbers.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  getPublicOrigin,
} from "./router.ts";
import {
  type DeploymentSettings,
  deploymentSettingsSchema,
  type Integration,
  preferencesSchema,
} from "./schemas/settings.ts";

const SPEECH_SERVICES = ["deepgram", "cartesia", "elevenlabs"] as const;

const CARRIER_REQUIREMENTS: { id: string; name: string; envVars: (keyof Settings)[] }[] = [
  { id: "twilio", name: "Twilio", envVars: ["TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN"] },
  { id: "telnyx", name: "Telnyx", envVars: ["TELNYX_PUBLIC_KEY", "TELNYX_API_KEY", "TELNYX_ACCOUNT_SID"] },
];

function buildIntegration(id: string, name: string, missingNames: (string | undefined)[]): Integration {
  const missing = missingNames.filter((envVar) => envVar !== undefined);
  return { id, name, configured: missing.length === 0, missing };
}

/**
 * Returns the deployment settings. They include the names of missing environment variables, but never a credential
 * value.
 */
async function getDeploymentSettings(c: ApiContext): Promise<DeploymentSettings> {
  const { env } = c;
  const speech = resolvePrimaryProvider(env, {});
  return {
    retentionDays: await readRetentionDays(env.DB),
    local: Boolean(env.CALLSHEET_LOCAL),
    publicUrl: getPublicOrigin(c),
    widgetUrl: `${getPublicOrigin(c)}/widget.js`,
    canEncrypt: Boolean(env.CALLSHEET_SECRET_KEY),
    providers: [
      ...MODEL_PROVIDERS.map((id) =>
        buildIntegration(id, PROVIDERS[id].displayName, [findMissingProviderEnvVar(env, id)]),
      ),
      ...SPEECH_SERVICES.map((id) => buildIntegration(id, SERVICES[id].name, [findMissingServiceEnvVar(env, id)])),
    ],
    defaultSpeech: createProvider(env, speech).missingEnvVar ? null : speech.provider,
    carriers: CARRIER_REQUIREMENTS.map(({ id, name, envVars }) => ({
      ...buildIntegration(
        id,
        name,
        envVars.filter((envVar) => !env[envVar]),
      ),
      webhookUrl: buildCarrierWebhookUrl(c, id),
    })),
  };
}

const settingsRoute = {
  path: "/settings",
  tags: ["Settings"],
  responses: { 200: defineJsonResponse(deploymentSettingsSchema, "The settings"), ...errorResponses },
};

export const settingsRoutes = createRouter()
  .openapi(createRoute({ ...settingsRoute, method: "get", summary: "Get the configuration status" }), async (c) =>
    c.json(await getDeploymentSettings(c), 200),
  )
  .openapi(
    createRoute({
      ...settingsRoute,
      method: "patch",
      summary: "Set the retention period of calls and runs",
      request: { body: defineJsonBody(preferencesSchema) },
    }),
    async (c) => {
      await writeRetentionDays(c.env.DB, c.req.valid("json").retentionDays);
      return c.json(await getDeploymentSettings(c), 200);
    },
  );
