import { getReferencedSecrets } from "../../graph/checks/sources.ts";
import type { JsonObject } from "../../graph/json.ts";
import { renderRequest } from "../../graph/request.ts";
import type { ToolFailure, ToolInvocation, ToolResult } from "../../graph/tool.ts";
import { isSameValue } from "../../graph/value.ts";
import { validateArguments } from "../../outbound/tools/arguments.ts";
import { ignoreSourceError } from "../engine/scope.ts";
import { getOwnProperty } from "../engine/state.ts";
import { computeFingerprint } from "./fingerprint.ts";
import { InconclusiveError } from "./result.ts";
import type { Mock, ScenarioConfig } from "./scenario.ts";

/** Failure reasons raised before a request is sent. A scenario reproduces them without a mock. */
export const UNSENT_FAILURE_REASONS = ["missing-value", "bad-arguments"];

/** Returns a scenario's mocked results for requests and transfers. Performs no I/O. */
export class Mocks {
  /** The hash of the last request that each mock served. */
  readonly requestHashes = new Map<Mock, string>();
  readonly #config: ScenarioConfig;
  readonly #useCounts = new Map<unknown, number>();

  constructor(config: ScenarioConfig) {
    this.#config = config;
  }

  mockRequest(invocation: Omit<ToolInvocation, "idempotencyKey">): ToolResult {
    const prepared = prepareRequest(invocation);
    if (!prepared.ok) return prepared;
    const { name } = invocation.tool;
    const mock = this.#takeNextMock(getOwnProperty(this.#config.tools ?? {}, name));
    if (!mock) throw new InconclusiveError(`No mock response for the request to ${name}. Add one under "tools".`);
    if (mock.request !== undefined && mock.request !== prepared.requestHash) {
      throw new InconclusiveError(`The request to ${name} has changed, so its recorded response no longer applies.`);
    }
    const mismatch = Object.entries(mock.args ?? {}).find(
      ([key, value]) => !isSameValue(getOwnProperty(prepared.args, key), value),
    );
    if (mismatch) {
      const input = JSON.stringify(getOwnProperty(prepared.args, mismatch[0]) ?? null);
      throw new InconclusiveError(
        `Request to ${name} has argument ${mismatch[0]} = ${input}, but its mock expects ${JSON.stringify(mismatch[1])}.`,
      );
    }
    this.requestHashes.set(mock, prepared.requestHash);
    return toToolResult(mock);
  }

  /** Returns the mocked transfer result for `nodeId`, or undefined if the caller disconnected during ringing. */
  mockTransfer(nodeId: string): { ok: true } | ToolFailure | undefined {
    const reason = this.#takeNextMock(getOwnProperty(this.#config.transfers ?? {}, nodeId) ?? "answered");
    if (!reason)
      throw new InconclusiveError(`No mock result for transfer node "${nodeId}". Add one under "transfers".`);
    if (reason === "abandoned") return undefined;
    return reason === "answered" ? { ok: true } : { ok: false, reason, message: `The transfer failed: ${reason}` };
  }

  #takeNextMock<Item>(input: Item | Item[] | undefined): Item | undefined {
    if (!Array.isArray(input)) return input;
    const useCount = this.#useCounts.get(input) ?? 0;
    this.#useCounts.set(input, useCount + 1);
    return input[useCount];
  }
}

function toToolResult({ response = null, status, error }: Mock): ToolResult {
  if (!error && (status === undefined || (status >= 200 && status < 300))) return { ok: true, value: response, status };
  const message = typeof response === "string" ? response : `The request failed: ${error ?? status}`;
  return { ok: false, reason: error || "status", status, message };
}

/**
 * Validates and hashes a request. The hash excludes the host, so recorded responses are portable across deployments.
 */
function prepareRequest({
  tool,
  operation,
  args: input,
  scope,
}: Omit<ToolInvocation, "idempotencyKey">): { ok: true; args: JsonObject; requestHash: string } | ToolFailure {
  const checked = validateArguments(input, tool.type === "mcp" ? undefined : tool.parameters);
  if (!checked.ok) return checked;
  const { args } = checked;
  if (tool.type !== "http") return { ok: true, args, requestHash: computeFingerprint([operation, args]) };
  const secrets = Object.fromEntries(
    ignoreSourceError(() => getReferencedSecrets(tool))?.map((name) => [name, name]) ?? [],
  );
  const rendered = renderRequest(tool.request ?? {}, { ...scope, args, secrets }, tool.parameters);
  if (!rendered.ok) return rendered;
  const { method, url, body } = rendered.request;
  const { pathname, search } = new URL(url);
  return { ok: true, args, requestHash: computeFingerprint([method, pathname, search, body]) };
}
