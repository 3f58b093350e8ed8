import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export type MockResponse = {
  status?: number;
  json?: unknown;
  text?: string;
  headers?: Record<string, string>;
  delay?: number;
  /** Delays the response until this returns a truthy value. */
  until?: () => unknown;
  /** Closes the connection without a response. */
  drop?: boolean;
};

export type RecordedRequest = { url: URL; method: string; headers: IncomingHttpHeaders; text: string; body: any };

/** A loopback server for tools and webhooks to call. */
export async function startMockHttpServer() {
  const routes = new Map<string, { responses: MockResponse[]; requests: RecordedRequest[] }>();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, "http://backend");
    const route = routes.get(url.pathname.split("/")[1]!);
    const requestText = await text(request).catch(() => "");
    if (!route) return response.writeHead(404).end();
    const body =
      requestText && /json/.test(request.headers["content-type"] ?? "") ? JSON.parse(requestText) : undefined;
    route.requests.push({ url, method: request.method!, headers: request.headers, text: requestText, body });
    const mockResponse = route.responses[Math.min(route.requests.length, route.responses.length) - 1] ?? {};
    while (mockResponse.until && !mockResponse.until() && !response.destroyed) await sleep(10);
    if (mockResponse.delay) await sleep(mockResponse.delay, undefined, { ref: false });
    if (mockResponse.drop) return response.destroy();
    const contentType = mockResponse.text === undefined ? "application/json" : "text/plain";
    response.writeHead(mockResponse.status ?? 200, { "content-type": contentType, ...mockResponse.headers });
    response.end(mockResponse.text ?? JSON.stringify(mockResponse.json ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** Registers a URL that returns `responses` in order and repeats the last. `requests` records its requests. */
  function script(...responses: MockResponse[]) {
    const name = `r${routes.size}`;
    const requests: RecordedRequest[] = [];
    routes.set(name, { responses, requests });
    return { url: `${origin}/${name}`, requests };
  }

  function close() {
    server.close();
    server.closeAllConnections();
  }

  return { origin, script, close };
}
