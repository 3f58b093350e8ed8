import { html } from "hono/html";
import type { CallInstruction, CallUrls, CarrierWebhook, OutboundCallOptions } from "./carrier.ts";

const RING_TIMEOUT_SECONDS = 25;
const TERMINAL_STATUSES = ["completed", "busy", "failed", "no-answer", "canceled"];

/** A TwiML fragment. The `html` tag escapes each value, using five entities that are also valid in XML. */
export type Twiml = ReturnType<typeof html>;

/** Renders TwiML. Telnyx's TeXML is identical except for the stream element, which `renderStream` renders. */
export function renderTwiml(
  instruction: CallInstruction,
  { next }: CallUrls,
  renderStream: (token: string) => Twiml,
): string {
  function renderVerbs(): Twiml | string {
    switch (instruction.type) {
      case "stream":
        return renderStream(instruction.token);
      case "dial": {
        const { to, leg, isWarm, callerId } = instruction;
        const number = html`<Number${isWarm && html` url="${next}/briefing"`}>${to}</Number>`;
        // With `answerOnBridge`, the caller hears ringback until the legs are bridged, including during a briefing.
        return html`<Dial action="${next}?leg=${leg}" timeout="${RING_TIMEOUT_SECONDS}" answerOnBridge="true"${callerId && html` callerId="${callerId}"`}>${number}</Dial>`;
      }
      case "brief":
        return html`<Gather action="${next}/verdict" numDigits="1" timeout="6">${renderSay(instruction.text)}</Gather><Redirect>${next}/verdict</Redirect>`;
      case "bridge":
        return "";
      case "hang-up":
        return html`${instruction.say && renderSay(instruction.say)}<Hangup/>`;
    }
  }
  return `<?xml version="1.0" encoding="UTF-8"?><Response>${renderVerbs()}</Response>`;
}

/** Replaces control characters, which XML cannot represent, and truncates to stay within `Say`'s 4,096 characters. */
function renderSay(text: string): Twiml {
  return html`<Say>${text
    .slice(0, 4_000)
    .toWellFormed()
    .replace(/[\p{Cc}\ufffe\uffff]/gu, " ")}</Say>`;
}

export function parseWebhookFields(form: URLSearchParams): CarrierWebhook {
  const dialStatus = form.get("DialCallStatus") ?? undefined;
  return {
    callId: form.get("CallSid") ?? "",
    from: form.get("From") ?? undefined,
    to: form.get("To") ?? undefined,
    finished: TERMINAL_STATUSES.find((status) => status === form.get("CallStatus")),
    dialed: dialStatus === "answered" ? "completed" : dialStatus,
    isMachine: /^(machine|fax)/.test(form.get("AnsweredBy") ?? ""),
    digits: form.get("Digits") || undefined,
  };
}

/**
 * Builds the request fields for an outbound call. Answering machine detection is synchronous, so the workflow never
 * processes a voicemail greeting as a user turn.
 */
export function buildOutboundCallFields(
  { to, from, machine }: OutboundCallOptions,
  { next }: CallUrls,
): Record<string, string> {
  const detection = machine && { MachineDetection: machine.message ? "DetectMessageEnd" : "Enable" };
  return { To: to, From: from, Url: next, StatusCallback: `${next}/status`, ...detection };
}
