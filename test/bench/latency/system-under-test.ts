import type { CallRecord } from "../../../worker/voice/record.ts";
import type { CallerOptions } from "../../mocks/callers/caller.ts";
import type { PhoneCaller } from "../../mocks/callers/phone.ts";
import type { BilledUsage } from "./providers.ts";
import type { Workload } from "./workloads/workload.ts";

/** A fresh deployment of one system, set up for one workload. */
export interface SystemUnderTest {
  name: "callsheet" | "peer";
  workload: Workload;
  /** Starts a call for `workload.scenarios[index]`. */
  dial(index: number, options?: CallerOptions): PhoneCaller;
  /** Populates the state that a deployment accumulates from earlier calls. */
  warmUp(): Promise<void>;
  fetchRecord?(caller: PhoneCaller): Promise<CallRecord>;
  /** Resolves when the system's event loop has served a trivial request. */
  ping?(): Promise<unknown>;
  getUsage(): BilledUsage;
  stop(): Promise<void>;
}
