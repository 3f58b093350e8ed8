import assert from "node:assert/strict";

export const TOKEN = "test-token-0123456789abcdef0123456789abcdef";

/** Creates an HTTP client for the API. Paths omit the `/api` prefix. */
export function createApiClient(origin: string, defaultToken = TOKEN) {
  /** Sends an API request. A null `token` sends no credentials. A `Uint8Array` body is sent unmodified. */
  async function send(method: string, path: string, body?: unknown, token: string | null = defaultToken, headers = {}) {
    const response = await fetch(`${origin}/api${path}`, {
      method,
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: body === undefined || body instanceof Uint8Array ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(25_000),
    });
    const text = await response.text();
    const isJson = /json/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, body: (isJson ? JSON.parse(text) : text) as any };
  }

  async function ok(method: string, path: string, body?: unknown) {
    const response = await send(method, path, body);
    assert.ok(response.status < 300, `${method} ${path}: ${response.status} ${JSON.stringify(response.body)}`);
    return response.body;
  }

  async function publish(draft: object, overrides?: object): Promise<string> {
    const { id } = await ok("POST", "/workflows", { name: "Test", draft, ...overrides });
    await ok("POST", `/workflows/${id}/publish`);
    return id;
  }

  const resolveWorkflowId = (workflow: string | object) =>
    typeof workflow === "string" ? workflow : publish(workflow);

  /** Starts a text call on a document or a workflow id. Returns the greeting turn and `say`, which submits a turn. */
  async function dial(workflow: string | object, options?: object) {
    const greetingTurn = await ok("POST", `/workflows/${await resolveWorkflowId(workflow)}/calls`, {
      channel: "text",
      ...options,
    });
    const say = (turn: string | object) =>
      ok("POST", `/calls/${greetingTurn.callId}/turns`, typeof turn === "string" ? { text: turn } : turn);
    return { ...greetingTurn, say };
  }

  async function run(workflow: string | object, input = {}, options?: object) {
    return ok("POST", `/workflows/${await resolveWorkflowId(workflow)}/runs`, { input, wait: true, ...options });
  }

  return { send, ok, publish, dial, run };
}
