import { Buffer } from "node:buffer";
import type { Env } from "../../env.ts";
import { CARRIERS, type CarrierName } from "../carriers/carriers.ts";
import { type CheckResult, fetchOk } from "./check.ts";

const ED25519_KEY_BYTES = 32;

/** Returns the carriers with at least one environment variable set, so that a partial configuration is reported. */
export function listConfiguredCarriers(env: Env): CarrierName[] {
  const envVarNames = Object.entries(env).flatMap(([name, value]) => (value ? name.toLowerCase() : []));
  return (Object.keys(CARRIERS) as CarrierName[]).filter((name) =>
    envVarNames.some((envVarName) => envVarName.startsWith(`${name}_`)),
  );
}

export async function checkCarrier(env: Env, name: CarrierName, signal: AbortSignal): Promise<CheckResult> {
  const [missingInboundVar, missingOutboundVar] = (["answer", "place"] as const).map((operation) =>
    CARRIERS[name].findMissingEnvVar(env, operation),
  );
  if (missingInboundVar) throw new Error(`Inbound calls require the environment variable ${missingInboundVar}.`);
  if (name === "telnyx" && Buffer.from(env.TELNYX_PUBLIC_KEY ?? "", "base64").length !== ED25519_KEY_BYTES) {
    throw new Error("TELNYX_PUBLIC_KEY is not the base64 public key from Telnyx's portal.");
  }
  if (name === "twilio" && missingOutboundVar) {
    return { status: "warning", detail: `Credential verification and outbound calls require ${missingOutboundVar}.` };
  }
  // Listing one call is free, and verifies both the account id and the key.
  const { url, authorization } = CARRIERS[name].getCallsApi(env);
  await (await fetchOk("The carrier", `${url}?PageSize=1`, { headers: { authorization }, signal })).body?.cancel();
  if (missingOutboundVar)
    return {
      status: "warning",
      detail: `The credentials are valid, but outbound calls require ${missingOutboundVar}.`,
    };
  return { status: "ok", detail: "Its credentials work." };
}
