const REQUEST_TIMEOUT_MS = 15_000;

/** Parses `data-variables` for each call, so that the host page can change the attribute after loading. */
function readVariables(script: HTMLScriptElement): unknown {
  try {
    return JSON.parse(script.dataset.variables || "{}");
  } catch {
    throw new Error('The data-variables attribute is not valid JSON. Expected an object such as {"plan": "pro"}.');
  }
}

export async function createCall(script: HTMLScriptElement): Promise<{ socketUrl: string }> {
  const path = `/api/public/workflows/${encodeURIComponent(script.dataset.workflow ?? "")}/calls`;
  const response = await fetch(new URL(path, script.src), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ variables: readVariables(script) }),
    credentials: "omit",
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch(() => undefined);
  const responseBody = await response?.json().catch(() => undefined);
  if (response?.ok && responseBody) return responseBody;
  // `fetch` does not distinguish a network failure from a CORS rejection.
  throw new Error(
    responseBody?.error?.message ??
      "The call could not be started. You may be offline, or calls may not be allowed from this site.",
  );
}
