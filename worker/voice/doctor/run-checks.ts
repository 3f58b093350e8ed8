import type { Model } from "openai/resources/models";
import type { Env } from "../../env.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import { streamReply } from "../speech/llm.ts";
import type { ProviderConfig, SttProviderName } from "../speech/settings.ts";
import { checkCarrier, listConfiguredCarriers } from "./carriers.ts";
import { type CheckResult, runCheck } from "./check.ts";
import { collectCheckTargets, type WorkflowModels } from "./check-targets.ts";
import { checkDeprecations } from "./deprecations.ts";
import { probeContextUpdate, probeDeclinedReply, probeEarlyTranscripts } from "./gemini-probes.ts";
import { probeDecisionsApi, probePromptCaching, probeServerVadTranscripts, requestOpenAi } from "./openai-probes.ts";
import { type Check, checkSchema } from "./report.ts";
import { checkSpeech, type SpeechSample } from "./speech.ts";
import { checkStreamingStt } from "./streaming-stt.ts";

/** Maximum number of checks per group. Each check is billed and counts toward the request's connection limit. */
const MAX_CHECKS_PER_GROUP = 12;

type Probe = (env: Env, audio: Uint8Array[], signal: AbortSignal) => Promise<string>;

/** Probes of undocumented provider behavior. Calls do not depend on the results. */
const PROVIDER_PROBES: Partial<Record<ProviderConfig["provider"], Record<string, Probe>>> = {
  openai: {
    "OpenAI: transcripts with its own turn detection": probeServerVadTranscripts,
    "OpenAI: prompt caching": (env, _, signal) => probePromptCaching(env, signal),
    "OpenAI: the Decisions API": (env, _, signal) => probeDecisionsApi(env, signal),
  },
  gemini: {
    "Gemini: contextUpdate": (env, _, signal) => probeContextUpdate(env, signal),
    "Gemini: transcripts before activityEnd": probeEarlyTranscripts,
    "Gemini: a declined reply": (env, _, signal) => probeDeclinedReply(env, signal),
  },
};

/** Sends a short real request to each configured provider and each model that `workflows` reference. */
export async function runDoctorChecks(env: Env, workflows: WorkflowModels[]): Promise<Check[]> {
  const targets = collectCheckTargets(env, workflows);
  const [speech, text] = [[...targets.speech], [...targets.text]];
  const firstSample = Promise.withResolvers<SpeechSample | undefined>();
  const providerChecks = Promise.all(
    [...Map.groupBy(speech.slice(0, MAX_CHECKS_PER_GROUP), ([, { choice: config }]) => config.provider)].map(
      ([provider, configs]) => runProviderChecks(env, provider, configs, firstSample.resolve),
    ),
  ).finally(() => firstSample.resolve(undefined));
  const checks = await Promise.all([
    providerChecks.then((lists) => lists.flat()),
    ...[...targets.stt].map(async ([service, workflowNames]) =>
      runSttCheck(env, service, workflowNames, await firstSample.promise),
    ),
    ...text
      .slice(0, MAX_CHECKS_PER_GROUP)
      .map(([name, workflowNames]) =>
        runCheck(env, { group: "text", name }, (signal) => addUsersToError(workflowNames, checkLlm(env, name, signal))),
      ),
    ...listConfiguredCarriers(env).map((name) =>
      runCheck(env, { group: "carriers", name }, (signal) => checkCarrier(env, name, signal)),
    ),
    runDeprecationChecks(env, targets.models),
  ]);
  const createNote = (group: Check["group"], name: string, detail: string): Check => ({
    group,
    name,
    status: "note",
    detail,
  });
  const allChecks = [
    ...checks.flat(),
    ...speech
      .slice(MAX_CHECKS_PER_GROUP)
      .map(([name]) => createNote("speech", name, `Not tried: the limit is ${MAX_CHECKS_PER_GROUP}.`)),
    ...text
      .slice(MAX_CHECKS_PER_GROUP)
      .map(([name]) => createNote("text", name, `Not tried: the limit is ${MAX_CHECKS_PER_GROUP}.`)),
    ...targets.uncheckedProviders.map((name) =>
      createNote("text", name, "Not tried: no workflow names one of its models."),
    ),
  ];
  if (!speech.length) {
    const detail = "Phone calls need one. Set OPENAI_API_KEY or GOOGLE_API_KEY, or deploy to use Workers AI.";
    allChecks.push({ group: "speech", name: "No speech provider", status: "warning", detail });
  }
  return checkSchema.shape.group.options.flatMap((group) => allChecks.filter((check) => check.group === group));
}

async function runProviderChecks(
  env: Env,
  provider: ProviderConfig["provider"],
  configs: [string, { choice: ProviderConfig; users: string[] }][],
  onSample: (sample: SpeechSample) => void,
): Promise<Check[]> {
  const samples: SpeechSample[] = [];
  function addSample(sample: SpeechSample): void {
    samples.push(sample);
    onSample(sample);
  }
  const checks = await Promise.all(
    configs.map(([name, { choice: config, users: workflowNames }]) =>
      runCheck(env, { group: "speech", name }, (signal) =>
        addUsersToError(workflowNames, checkSpeech(env, config, signal, addSample)),
      ),
    ),
  );
  const audio = samples[0]?.audio;
  if (!audio) return checks;
  const probeChecks = Object.entries(PROVIDER_PROBES[provider] ?? {}).map(([name, probe]) =>
    runCheck(env, { group: "facts", name }, async (signal) => ({
      status: "note",
      detail: await probe(env, audio, signal),
    })),
  );
  return [...checks, ...(await Promise.all(probeChecks))];
}

async function runSttCheck(
  env: Env,
  service: SttProviderName,
  workflowNames: string[],
  sample: SpeechSample | undefined,
): Promise<Check> {
  const subject = { group: "speech", name: `streaming speech-to-text (${service})` } as const;
  if (!sample) return { ...subject, status: "note", detail: "Not tried: no speech provider produced audio to send." };
  return runCheck(env, subject, (signal) =>
    addUsersToError(workflowNames, checkStreamingStt(env, service, sample, signal)),
  );
}

function addUsersToError(workflowNames: string[], result: Promise<CheckResult>): Promise<CheckResult> {
  return result.catch((error: unknown) => {
    throw new Error(`${getErrorMessage(error).replace(/\.?$/, ".")} Referenced by: ${workflowNames.join(", ")}.`);
  });
}

async function checkLlm(env: Env, model: string, signal: AbortSignal): Promise<CheckResult> {
  const deltas: string[] = [];
  const request = { instructions: 'Say "ready" and nothing else.', tools: [], history: [] };
  await streamReply({ env, model, onUsage: () => {} }, request, (delta) => deltas.push(delta), signal);
  if (!deltas.join("").trim()) throw new Error(`${model} returned an empty response`);
  return { status: "ok", detail: "It answered." };
}

async function runDeprecationChecks(env: Env, models: Map<string, string[]>): Promise<Check[]> {
  const shutdownDates = new Map<string, Model["shutdown_date"]>();
  const checks: Check[] = [];
  if (env.OPENAI_API_KEY) {
    const listing = await runCheck(env, { group: "shutdowns", name: "OpenAI's list of models" }, async (signal) => {
      const { data } = await (await requestOpenAi(env, "/models", signal)).json<{ data: Model[] }>();
      for (const { id, shutdown_date: date } of data) shutdownDates.set(id, date);
      return { status: "ok", detail: "The models in use were looked up in it." };
    });
    // Downgrade to a warning: an API key may have permission to call models but not to list them.
    checks.push(listing.status === "failed" ? { ...listing, status: "warning" } : listing);
  }
  return [...checks, ...checkDeprecations(models, shutdownDates, Date.now())];
}
