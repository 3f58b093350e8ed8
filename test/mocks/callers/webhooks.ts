import type { Carrier, Fields } from "./carrier.ts";
import { parseVerbs, type Verb } from "./twiml.ts";

export const WEBHOOK_TIMEOUT_MS = 15_000;
const MAX_WEBHOOK_COUNT = 50;

export interface WebhookOptions {
  /** The initial webhook URL, as configured at the carrier. */
  url: string;
  /** The loopback origin that serves `url`, if `url` is public. */
  via?: string;
  from?: string;
  to?: string;
  /** Further fields for every webhook, such as `Direction` or `AnsweredBy`. */
  fields?: Fields;
}

export interface PostedWebhook {
  url: string;
  fields: Fields;
  status: number;
  type: string;
  body: string;
}

/** Posts one call's signed webhooks. */
export class WebhookClient {
  readonly posted: PostedWebhook[] = [];
  readonly #carrier: Carrier;
  readonly #options: WebhookOptions;

  constructor(carrier: Carrier, options: WebhookOptions) {
    this.#carrier = carrier;
    this.#options = options;
  }

  async post(url: string, extraFields: Fields): Promise<PostedWebhook> {
    if (this.posted.length === MAX_WEBHOOK_COUNT)
      throw new Error(`The call reached the limit of ${MAX_WEBHOOK_COUNT} webhooks`);
    const { from = "+14155550123", to = "+14155550100" } = this.#options;
    const fields = { ...this.#carrier.fields, From: from, To: to, ...this.#options.fields, ...extraFields };
    const form = new URLSearchParams(fields);
    const response = await fetch(this.resolveLoopbackUrl(url), {
      method: "POST",
      headers: this.#carrier.sign(url.replace(/#.*/, ""), form),
      body: form,
      signal: AbortSignal.timeout(WEBHOOK_TIMEOUT_MS),
    });
    const type = response.headers.get("content-type") ?? "";
    const webhook = { url, fields, status: response.status, type, body: await response.text() };
    this.posted.push(webhook);
    return webhook;
  }

  async fetchVerbs(url: string, extraFields: Fields): Promise<Verb[]> {
    const { status, type, body } = await this.post(url, extraFields);
    if (status >= 300) throw new Error(`11200: ${url} responded with status ${status}: ${body}`);
    if (!type.includes("xml")) throw new Error(`12300: ${url} responded with content type "${type}"; expected XML`);
    return parseVerbs(body);
  }

  /** Maps `url` to its loopback address. Throws if the result is not on loopback. */
  resolveLoopbackUrl(url: string): URL {
    const { host, pathname, search } = new URL(url);
    const loopbackUrl = new URL(pathname + search, this.#options.via ?? this.#options.url);
    if (host !== new URL(this.#options.url).host) throw new Error(`${url} is not on the webhook's host`);
    if (!["127.0.0.1", "localhost"].includes(loopbackUrl.hostname))
      throw new Error(`${url} requires a loopback origin in \`via\``);
    return loopbackUrl;
  }
}
