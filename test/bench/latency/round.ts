import { setTimeout as sleep } from "node:timers/promises";
import type { CallRecord } from "../../../worker/voice/record.ts";
import type { BilledUsage } from "./providers.ts";
import { type CallMeasurement, runBenchmarkCall } from "./run-call.ts";
import type { SystemUnderTest } from "./system-under-test.ts";

/** Delay between call starts, so that their turns are not synchronized. */
const STAGGER_MS = 170;
/** Time allowed for billing the responses that a hangup cancels. */
export const BILLING_DELAY_MS = 500;

export interface RoundResult {
  workload: string;
  target: SystemUnderTest["name"];
  calls: (CallMeasurement & { record?: CallRecord })[];
  bill: BilledUsage;
}

/** Runs every scenario on every system concurrently, with interleaved start times. */
export function runRound(targets: SystemUnderTest[]): Promise<RoundResult[]> {
  return Promise.all(
    targets.map(async (target, targetIndex) => {
      const { workload } = target;
      const nodes = Object.values(workload.buildDocuments("")).flatMap((document) => document.nodes);
      const fillers = nodes.flatMap((node) => (node.type === "request" && node.filler) || []);
      const initialUsage = target.getUsage();
      const calls = await Promise.all(
        workload.scenarios.map(async (scenario, index) => {
          await sleep((index * targets.length + ((targetIndex + index) % targets.length)) * STAGGER_MS);
          const caller = target.dial(index);
          const measurement = await runBenchmarkCall(caller, scenario, fillers);
          return { ...measurement, record: caller.streams.length ? await target.fetchRecord?.(caller) : undefined };
        }),
      );
      await sleep(BILLING_DELAY_MS);
      const { tokens, cachedTokens, dollars } = target.getUsage();
      const bill = {
        tokens: tokens - initialUsage.tokens,
        cachedTokens: cachedTokens - initialUsage.cachedTokens,
        dollars: dollars - initialUsage.dollars,
      };
      return { workload: workload.name, target: target.name, calls, bill };
    }),
  );
}
