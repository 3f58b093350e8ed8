import type { SpeechSettings } from "../../../worker/voice/speech/settings.ts";
import { startTwilioCall, TWILIO_SETTINGS } from "../../mocks/callers/twilio.ts";
import { startApp } from "../../support/app.ts";
import { waitUntil } from "../../support/wait-until.ts";
import type { SimulatedProvider } from "./providers.ts";
import type { SystemUnderTest } from "./system-under-test.ts";
import type { Workload } from "./workloads/workload.ts";

const getPhoneNumber = (index: number) => `+1415555${1000 + index}`;

/** Starts the built Worker. Each call has a separate workflow, so that every cold call is its workflow's first. */
export async function startCallsheet(
  workload: Workload,
  provider: SimulatedProvider,
  speech: SpeechSettings,
): Promise<SystemUnderTest> {
  const account = `callsheet-${workload.name}`;
  const app = await startApp({ ...provider.settings(account), TWILIO_AUTH_TOKEN: TWILIO_SETTINGS.TWILIO_AUTH_TOKEN });
  const documents = workload.buildDocuments(app.origin);
  const workflowIds: string[] = [];
  try {
    for (const [index, { flow }] of workload.scenarios.entries()) {
      workflowIds.push(
        await app.publish(documents[flow]!, { speech: { ...provider.getSpeechSettings(index), ...speech } }),
      );
      await app.ok("PUT", `/numbers/${getPhoneNumber(index)}`, { workflowId: workflowIds[index] });
    }
  } catch (error) {
    await app.stop();
    throw error;
  }

  return {
    name: "callsheet",
    workload,
    dial: (index, options) =>
      startTwilioCall({ ...options, url: `${app.origin}/api/phone/twilio/voice`, to: getPhoneNumber(index) }),
    /** Runs `pastCalls` as text calls on the first workflow, then assigns every number to it. */
    async warmUp() {
      const [workflowId = ""] = workflowIds;
      if (!workload.pastCalls.length) return;
      for (const { turns } of workload.pastCalls) {
        const call = await app.dial(workflowId);
        for (const { words, from, to } of turns) if (from !== to) await call.say(words);
        await app.ok("POST", `/calls/${call.callId}/hangup`);
      }
      await waitUntil(async () => {
        const { items } = await app.ok("GET", `/calls?workflowId=${workflowId}&limit=100`);
        return items.filter(({ outcome }: any) => outcome).length > workload.pastCalls.length;
      });
      for (const index of workflowIds.keys()) await app.ok("PUT", `/numbers/${getPhoneNumber(index)}`, { workflowId });
    },
    fetchRecord: ({ streams }) => app.ok("GET", `/calls/${streams[0]?.url.match(/([^/]+)\/socket$/)?.[1]}`),
    ping: () => app.ok("GET", "/health"),
    getUsage: () => provider.getUsage(account),
    stop: app.stop,
  };
}
