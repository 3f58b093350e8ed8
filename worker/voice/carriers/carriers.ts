import type { Carrier } from "./carrier.ts";
import { telnyx } from "./telnyx/carrier.ts";
import { twilio } from "./twilio/carrier.ts";

export const CARRIERS = { twilio, telnyx } satisfies Record<string, Carrier>;

export type CarrierName = keyof typeof CARRIERS;
