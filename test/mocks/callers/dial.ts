import type { Fields } from "./carrier.ts";
import type { Verb } from "./twiml.ts";
import type { WebhookClient } from "./webhooks.ts";

const UNANSWERED_STATUSES = ["busy", "no-answer", "failed", "canceled"] as const;

/**
 * The recipient's behavior. With `completed` and `voicemail`, the call is answered and no DTMF is sent. `hangs-up` and
 * `caller-hangs-up` occur after the first briefing verb.
 */
export type DialResult =
  | (typeof UNANSWERED_STATUSES)[number]
  | "completed"
  | "voicemail"
  | "hangs-up"
  | "caller-hangs-up"
  | { presses: string };

export interface Dial {
  to: string;
  result: DialResult;
  verb: Verb;
  at: number;
  /** The `<Say>` texts played to the recipient before bridging. */
  briefingLines: string[];
  bridged: boolean;
}

/** Runs the child leg of a `<Dial>` and returns the fields for its `action`. `leg` contains both call SIDs. */
export async function runDialLeg(dial: Dial, webhooks: WebhookClient, baseUrl: string, leg: Fields): Promise<Fields> {
  const unanswered = UNANSWERED_STATUSES.find((status) => status === dial.result);
  const actionFields = { DialCallSid: leg.CallSid! };
  if (unanswered) return { ...actionFields, DialCallStatus: unanswered, DialBridged: "false" };
  const briefingUrl = dial.verb.children[0]?.attributes.url;
  const fields = { ...leg, To: dial.to, Direction: "outbound-dial", CallStatus: "in-progress" };
  dial.bridged = briefingUrl
    ? await runBriefing(dial, webhooks, new URL(briefingUrl, baseUrl).href, fields)
    : dial.result !== "caller-hangs-up";
  return { ...actionFields, DialCallStatus: "completed", DialCallDuration: "42", DialBridged: String(dial.bridged) };
}

/** Returns whether the TwiML completed with both parties connected, which bridges them. */
async function runBriefing(
  dial: Dial,
  webhooks: WebhookClient,
  url: string,
  fields: Fields,
  Digits?: string,
): Promise<boolean> {
  const { result } = dial;
  for (const verb of await webhooks.fetchVerbs(url, { ...fields, ...(Digits && { Digits }) })) {
    if (verb.name === "Hangup") return false;
    if (verb.name === "Redirect") return runBriefing(dial, webhooks, new URL(verb.text.trim(), url).href, fields);
    if (!["Say", "Gather", "Pause"].includes(verb.name))
      throw new Error(`12200: <${verb.name}> is not allowed before bridging`);
    dial.briefingLines.push(...[verb, ...verb.children].filter(({ name }) => name === "Say").map(({ text }) => text));
    if (result === "hangs-up" || result === "caller-hangs-up") return false;
    if (verb.name === "Gather" && typeof result === "object") {
      const digits = result.presses.slice(0, Number(verb.attributes.numDigits ?? Number.POSITIVE_INFINITY));
      return runBriefing(dial, webhooks, new URL(verb.attributes.action ?? "", url).href, fields, digits);
    }
  }
  return result !== "hangs-up" && result !== "caller-hangs-up";
}
