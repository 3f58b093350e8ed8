import { SETTINGS, type Settings } from "../../env.ts";
import { raceWithAbort } from "../../primitives/abortable.ts";
import { Condition } from "../../primitives/condition.ts";
import { getErrorMessage } from "../../primitives/errors.ts";
import type { Check } from "./report.ts";

const CHECK_TIMEOUT_MS = 20_000;
const MIN_SECRET_LENGTH = 8;

export type CheckResult = Pick<Check, "status" | "detail">;

/** Runs one check with a timeout. A failure in the "facts" group is only a note, because no call depends on it. */
export async function runCheck(
  settings: Settings,
  { group, name }: Pick<Check, "group" | "name">,
  executeCheck: (signal: AbortSignal) => Promise<CheckResult>,
): Promise<Check> {
  const startedAt = Date.now();
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(`Check timed out after ${CHECK_TIMEOUT_MS} ms`)),
    CHECK_TIMEOUT_MS,
  );
  const { status, detail } = await raceWithAbort(executeCheck(controller.signal), controller.signal).catch(
    (error: unknown): CheckResult =>
      group === "facts"
        ? { status: "note", detail: `Probe failed: ${getErrorMessage(error)}` }
        : { status: "failed", detail: getErrorMessage(error) },
  );
  clearTimeout(timer);
  controller.abort();
  return { group, name, status, detail: redactCredentials(settings, detail), ms: Date.now() - startedAt };
}

/** Redacts credentials from `text`, because a provider's error message may contain the API key. */
function redactCredentials(settings: Settings, text: string): string {
  return SETTINGS.filter((name) => /_(KEY|TOKEN)$/.test(name))
    .map((name) => settings[name] ?? "")
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .reduce((redacted, secret) => redacted.replaceAll(secret, "[key]"), text);
}

export async function fetchOk(name: string, url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok) return response;
  await response.body?.cancel();
  const hint = response.status === 401 || response.status === 403 ? " Check its credentials." : "";
  throw new Error(`${name} responded with status ${response.status}.${hint}`);
}

/** Queues a provider's messages, so that a probe can await them sequentially. */
export class MessageQueue<Message> {
  readonly #messages: Message[] = [];
  readonly #condition = new Condition();
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  enqueue(message: Message): void {
    this.#messages.push(message);
    this.#condition.notify();
  }

  /** Dequeues messages up to and including the first that matches `isLast`. Returns `undefined` after `timeoutMs`. */
  async readUntil(isLast: (message: Message) => unknown, timeoutMs: number): Promise<Message[] | undefined> {
    const arrival = this.#condition.waitUntil(() => this.#messages.some(isLast));
    await raceWithAbort(arrival, AbortSignal.any([this.#signal, AbortSignal.timeout(timeoutMs)])).catch(() =>
      this.#signal.throwIfAborted(),
    );
    const messageCount = this.#messages.findIndex(isLast) + 1;
    return messageCount ? this.#messages.splice(0, messageCount) : undefined;
  }
}
