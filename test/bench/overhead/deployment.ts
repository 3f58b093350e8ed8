import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRuntime } from "../../../cli/local/runtime.ts";
import { buildRuntimeOptions } from "../../../cli/local/runtime-options.ts";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import type { SpeechSettings } from "../../../worker/voice/speech/settings.ts";
import { TWILIO_SETTINGS } from "../../mocks/callers/twilio.ts";
import { startOpenAi } from "../../mocks/openai/server.ts";
import { createApiClient, TOKEN } from "../../support/client.ts";

const PHONE_NUMBER = "+14155550100";

export type Deployment = Awaited<ReturnType<typeof startDeployment>>;

/** Starts the built Worker and a zero-latency OpenAI mock, with `document` assigned to a phone number. */
export async function startDeployment(
  document: VoiceDocument | undefined,
  options: { wrapper?: string; inspect?: true; speech?: SpeechSettings } = {},
) {
  const openai = await startOpenAi();
  const dataDirectory = mkdtempSync(join(tmpdir(), "callsheet-"));
  const settings = { ...openai.settings, TWILIO_AUTH_TOKEN: TWILIO_SETTINGS.TWILIO_AUTH_TOKEN, CALLSHEET_TOKEN: TOKEN };
  const request = { port: 0, data: dataDirectory, settings, wrapper: options.wrapper };
  const { miniflare } = await startRuntime(request);
  if (options.inspect) await miniflare.setOptions({ ...buildRuntimeOptions(request), inspectorPort: 0 });
  const { origin } = await miniflare.ready;
  const api = createApiClient(origin);
  if (document)
    await api.ok("PUT", `/numbers/${PHONE_NUMBER}`, {
      workflowId: await api.publish(document, { speech: options.speech }),
    });
  return {
    openai,
    miniflare,
    callOptions: { url: `${origin}/api/phone/twilio/voice`, to: PHONE_NUMBER, timeoutMs: 60_000 },
    async [Symbol.asyncDispose]() {
      await miniflare.dispose();
      await openai.stop();
      rmSync(dataDirectory, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
