import type { Caption, Transport } from "./transport.ts";

/** The transport of an HTTP text call. Buffers the agent's lines for the turn's response. */
export class TextTransport implements Transport {
  #agentLines: string[] = [];
  #transfer?: string;

  drainOutput(): { said: string[]; transfer?: string } {
    const output = { said: this.#agentLines, transfer: this.#transfer };
    this.#agentLines = [];
    this.#transfer = undefined;
    return output;
  }

  caption({ role, text }: Caption): void {
    if (role === "agent") this.#agentLines.push(text);
  }

  showNumber(to: string): void {
    this.#transfer = to;
  }

  play(): void {}
  mark(): void {}
  clear(): void {}
  close(): void {}
}
