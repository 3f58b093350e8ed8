import type { AgentState, CallEmitter, UserState } from "../session/events.ts";

/** Maximum duration of agent silence while the user waits for a reply. */
const DEAD_AIR_TIMEOUT_MS = 3_000;

export interface IdleMonitorOptions {
  emitter: CallEmitter;
  idleTimeoutMs: number;
  onIdle(): void;
  onDeadAir(): void;
}

/** Runs the idle timer while the agent is listening, and the dead-air timer while the user is waiting. */
export class IdleMonitor {
  readonly #options: IdleMonitorOptions;
  #userState: UserState = "silent";
  #agentState: AgentState = "thinking";
  #isRunning = false;
  #idleDeadline?: number;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(options: IdleMonitorOptions) {
    const { emitter } = options;
    this.#options = options;
    emitter.on("turnStateChanged", (userState, agentState) => {
      this.#userState = userState;
      this.#agentState = agentState;
      // VAD activity without a transcript does not reset the idle deadline; otherwise background noise would prevent
      // the timeout.
      if (agentState !== "listening" || userState === "typing") this.#idleDeadline = undefined;
      this.#scheduleTimer();
    });
    emitter.on("turnApplied", () => {
      this.#idleDeadline = undefined;
    });
  }

  setRunning(isRunning: boolean): void {
    this.#isRunning = isRunning;
    this.#idleDeadline = undefined;
    this.#scheduleTimer();
  }

  #scheduleTimer(): void {
    const { idleTimeoutMs, onIdle, onDeadAir } = this.#options;
    clearTimeout(this.#timer);
    if (!this.#isRunning) return;
    if (this.#agentState === "listening") this.#idleDeadline ??= Date.now() + idleTimeoutMs;
    if (this.#userState === "speaking" || this.#userState === "paused") return;
    if (this.#agentState === "thinking") this.#setTimer(DEAD_AIR_TIMEOUT_MS, onDeadAir);
    else if (this.#idleDeadline && this.#userState === "silent")
      this.#setTimer(this.#idleDeadline - Date.now(), onIdle);
  }

  #setTimer(delayMs: number, onTimeout: () => void): void {
    this.#timer = setTimeout(
      () => {
        this.#idleDeadline = undefined;
        onTimeout();
        this.#scheduleTimer();
      },
      Math.max(0, delayMs),
    );
  }
}
