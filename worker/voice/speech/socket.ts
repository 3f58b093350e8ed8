/** The server responded to a WebSocket upgrade with an HTTP `status` other than 101. */
export class UpgradeRejectedError extends Error {
  readonly status: number;

  constructor(provider: string, status: number) {
    super(`${provider} responded to the WebSocket upgrade with status ${status}`);
    this.status = status;
  }
}

/** Opens a provider's socket. A Worker's `WebSocket` constructor takes no headers, so the upgrade goes through `fetch`. */
export function openSocket(
  provider: string,
  url: URL,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<WebSocket> {
  return upgradeToSocket(provider, signal, (upgradeSignal) =>
    fetch(url.href.replace(/^ws/, "http"), { headers: { ...headers, Upgrade: "websocket" }, signal: upgradeSignal }),
  );
}

/** Sends an upgrade request with `requestUpgrade`, and accepts the socket of its response. */
export async function upgradeToSocket(
  provider: string,
  signal: AbortSignal,
  requestUpgrade: (signal: AbortSignal) => Promise<Response>,
): Promise<WebSocket> {
  // Aborting a fetch also closes its socket, so `signal` applies only until the upgrade completes.
  const upgrade = new AbortController();
  const abortUpgrade = (): void => upgrade.abort(signal.reason);
  signal.addEventListener("abort", abortUpgrade);
  const response = await requestUpgrade(upgrade.signal).finally(() =>
    signal.removeEventListener("abort", abortUpgrade),
  );
  if (!response.webSocket) {
    await response.body?.cancel();
    throw new UpgradeRejectedError(provider, response.status);
  }
  response.webSocket.binaryType = "arraybuffer";
  response.webSocket.accept();
  return response.webSocket;
}

/**
 * Reads a provider's JSON messages. A message that cannot be parsed is reported as a dropped connection, because its
 * content is unrecoverable.
 */
export function readMessages<Message>(
  provider: string,
  socket: WebSocket,
  handlers: { onMessage(message: Message): void; onDisconnect(cause: string): void },
): void {
  socket.addEventListener("message", ({ data }) => {
    try {
      handlers.onMessage(JSON.parse(data as string));
    } catch {
      handlers.onDisconnect(`Failed to parse or handle a WebSocket message from ${provider}`);
    }
  });
  socket.addEventListener("close", () => handlers.onDisconnect(`${provider} closed the connection`));
  socket.addEventListener("error", () => handlers.onDisconnect(`WebSocket connection to ${provider} failed`));
}
