import type { Settings } from "../../env.ts";

const E164_PATTERN = /^\+[1-9]\d{6,14}$/;
/**
 * Twilio's placeholders for a withheld number: the keypad encodings of ANONYMOUS, RESTRICTED, UNAVAILABLE, UNKNOWN and
 * BLOCKED.
 */
const WITHHELD_NUMBERS = ["+266696687", "+7378742833", "+86282452253", "+8656696", "+2562533"];

/**
 * Selects the caller id of a transfer. `undefined` leaves the carrier's default, which forwards `from`. A destination
 * may reject a withheld or invalid caller id, so the workflow's number replaces one.
 *
 * `dialedNumber` is the workflow's number on an inbound call. It is undefined on an outbound call, whose `from` is
 * already the workflow's number.
 */
export function selectTransferCallerId(
  env: Pick<Settings, "CALLSHEET_TRANSFER_CALLER_ID">,
  from: string | undefined,
  dialedNumber: string | undefined,
): string | undefined {
  const canForward = from !== undefined && E164_PATTERN.test(from) && !WITHHELD_NUMBERS.includes(from);
  return canForward && env.CALLSHEET_TRANSFER_CALLER_ID !== "workflow" ? undefined : dialedNumber;
}
