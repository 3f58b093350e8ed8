import type { LiveClientSetup } from "@google/genai";
import { raceWithAbort } from "../../../primitives/abortable.ts";
import { runWithRetry } from "../../../primitives/retry.ts";
import { type GoogleAccount, LiveSocket, type LiveVoiceConfig } from "./live-socket.ts";

/** Number of pooled connections: two for preemptive replies, and one for the reply if both miss. */
const POOL_SIZE = 3;
/** Maximum idle time of a pooled connection. An older one may have dropped without a close event. */
const MAX_IDLE_MS = 90_000;

interface PooledConnection {
  socketPromise: Promise<LiveSocket>;
  createdAt: number;
  isDropped(): boolean;
}

/**
 * Prewarmed connections that have not sent `setup`, so any reply can use one. Google may close an idle connection or
 * send `goAway` at any time. It has no state, so it is replaced without counting a failure.
 */
export class ConnectionPool {
  readonly #account: GoogleAccount;
  readonly #voiceConfig: LiveVoiceConfig;
  readonly #closeController = new AbortController();
  #idleConnections: PooledConnection[] = [];

  constructor(account: GoogleAccount, voiceConfig: LiveVoiceConfig) {
    this.#account = account;
    this.#voiceConfig = voiceConfig;
  }

  /** Resolves once Google has accepted a connection. */
  async start(signal: AbortSignal): Promise<void> {
    this.refill();
    await raceWithAbort(Promise.any(this.#idleConnections.map(({ socketPromise }) => socketPromise)), signal).catch(
      (error: unknown) => {
        this.close();
        throw error instanceof AggregateError ? error.errors[0] : error;
      },
    );
  }

  refill(): void {
    if (this.#closeController.signal.aborted) return;
    const expired = this.#idleConnections.filter(
      (connection) => connection.isDropped() || Date.now() - connection.createdAt > MAX_IDLE_MS,
    );
    for (const connection of expired) discardConnection(connection);
    this.#idleConnections = this.#idleConnections.filter((connection) => !expired.includes(connection));
    while (this.#idleConnections.length < POOL_SIZE) this.#idleConnections.push(this.#openConnection());
  }

  /** Returns a connection configured with `setup`. It is closed when `signal` aborts. */
  async acquire(setup: LiveClientSetup, signal: AbortSignal): Promise<LiveSocket> {
    signal.throwIfAborted();
    this.refill();
    const connection = this.#idleConnections.shift() ?? this.#openConnection();
    this.refill();
    // A pooled connection can drop while it is being acquired, so retry once on a new connection.
    return runWithRetry(
      (attemptIndex) => this.#configureConnection(attemptIndex ? this.#openConnection() : connection, setup, signal),
      { delaysMs: [0], signal },
    );
  }

  /** Closes all connections, including acquired ones. */
  close(): void {
    this.#closeController.abort(new Error("Speech connection was closed"));
  }

  async #configureConnection(
    connection: PooledConnection,
    setup: LiveClientSetup,
    signal: AbortSignal,
  ): Promise<LiveSocket> {
    signal.addEventListener("abort", () => discardConnection(connection), { once: true });
    const socket = await raceWithAbort(connection.socketPromise, signal);
    await socket.configure(this.#voiceConfig, setup, signal);
    return socket;
  }

  #openConnection(): PooledConnection {
    const { signal } = this.#closeController;
    const connection: PooledConnection = {
      socketPromise: LiveSocket.open(this.#account, signal),
      createdAt: Date.now(),
      isDropped: () => false,
    };
    connection.socketPromise.then(
      (socket) => {
        connection.isDropped = () => !socket.isUsable;
        if (signal.aborted) socket.close();
        else signal.addEventListener("abort", () => socket.close(), { signal: socket.ended });
      },
      () => {
        connection.isDropped = () => true;
      },
    );
    return connection;
  }
}

function discardConnection({ socketPromise }: PooledConnection): void {
  socketPromise.then((socket) => socket.close()).catch(() => undefined);
}
