import type { DecisionRequest } from "../../director/types.ts";

const INTER_DIGIT_TIMEOUT_MS = 2_500;
const MAX_ENTRY_LENGTH = 64;

/** Collects DTMF digits into an entry, which ends at #, on a timeout, or once it matches exactly one edge or global. */
export class DtmfCollector {
  readonly #getRequest: () => DecisionRequest;
  readonly #onEntry: (digits: string) => void;
  #digits = "";
  #timer?: ReturnType<typeof setTimeout>;

  constructor(getRequest: () => DecisionRequest, onEntry: (digits: string) => void) {
    this.#getRequest = getRequest;
    this.#onEntry = onEntry;
  }

  get hasEntry(): boolean {
    return this.#digits !== "";
  }

  pushDigits(digits: string): void {
    for (const digit of digits) {
      clearTimeout(this.#timer);
      if (digit !== "#" || !this.#digits) this.#digits += digit;
      if (digit === "#" || this.#digits.length === MAX_ENTRY_LENGTH || this.#isUnambiguousChoice()) this.#submitEntry();
      else this.#timer = setTimeout(() => this.#submitEntry(), INTER_DIGIT_TIMEOUT_MS);
    }
  }

  #clear(): void {
    clearTimeout(this.#timer);
    this.#digits = "";
  }

  #isUnambiguousChoice(): boolean {
    const { variables, edges, globals } = this.#getRequest();
    if (variables.length) return false;
    const candidates = [...edges, ...globals].filter(({ digits }) => digits?.startsWith(this.#digits));
    return candidates.length > 0 && candidates.every(({ digits }) => digits === this.#digits);
  }

  #submitEntry(): void {
    const digits = this.#digits;
    this.#clear();
    this.#onEntry(digits);
  }
}
