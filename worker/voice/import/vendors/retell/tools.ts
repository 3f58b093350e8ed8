import { asNonBlankString, asObject, asObjects } from "../../../../graph/coerce.ts";
import type { JsonObject } from "../../../../graph/json.ts";
import { encodeForUrl } from "../../../../graph/template/text-filters.ts";
import type { Tool } from "../../../../graph/tool.ts";
import type { Value } from "../../../../graph/value.ts";
import { buildResponseMap, readBody, readEntries, readParameters, readRequest } from "../../node-builders.ts";
import type { WorkflowBuilder } from "../../workflow-builder.ts";

const CALL_METADATA = { call_id: "{{call_id}}", from_number: "{{user_number}}", to_number: "{{agent_number}}" };

/**
 * Registry of the tools and MCP servers of a flow and its components. Each is declared once, regardless of its
 * reference count.
 */
export class RetellToolRegistry {
  readonly #builder: WorkflowBuilder;
  readonly #byId = new Map<string, JsonObject>();
  readonly #servers: JsonObject[];
  readonly #unused: Set<JsonObject>;
  readonly #declared = new Map<JsonObject, string>();

  constructor(builder: WorkflowBuilder, owners: JsonObject[]) {
    const tools = owners.flatMap((owner) => asObjects(owner.tools));
    this.#builder = builder;
    this.#servers = owners.flatMap((owner) => asObjects(owner.mcps));
    this.#unused = new Set([...tools, ...this.#servers]);
    for (const field of ["name", "tool_id"])
      for (const tool of tools) this.#byId.set(asNonBlankString(tool[field]) ?? "", tool);
  }

  findTool(id: Value): JsonObject | undefined {
    const tool = asNonBlankString(id) === undefined ? undefined : this.#byId.get(String(id));
    if (tool) this.#unused.delete(tool);
    return tool;
  }

  /** Declares a custom function and returns its Callsheet name. Returns undefined for other tool types. */
  declareTool(tool: JsonObject): string | undefined {
    return tool.type === "custom" || tool.url ? this.#declareOnce(tool, () => this.#buildHttpTool(tool)) : undefined;
  }

  /** Declares an MCP server, restricted to `allowedTool` if provided, and returns its Callsheet name. */
  declareMcpServer(id: Value, allowedTool?: JsonObject): string | undefined {
    const matchedServer = this.#servers.find((server) => id && [server.id, server.mcp_id, server.name].includes(id));
    const server = matchedServer ?? (this.#servers.length === 1 ? this.#servers[0] : undefined);
    if (!server) return undefined;
    this.#unused.delete(server);
    return this.#declareOnce(allowedTool ?? server, () => {
      const { url = "", headers, timeoutMs } = readRequest(server.url, "POST", server.headers, server.timeout_ms);
      const query = Object.entries(readEntries(server.query_params)).map(
        ([name, value]) => `${encodeForUrl(name)}=${value.includes("{{") ? value : encodeForUrl(value)}`,
      );
      const name = asNonBlankString(allowedTool?.name, server.name) ?? "mcp";
      const map = buildResponseMap(this.#builder, Object.entries(asObject(allowedTool?.response_variables)));
      const address = query.length > 0 ? `${url}${url.includes("?") ? "&" : "?"}${query.join("&")}` : url;
      return { type: "mcp", name, url: address, headers, timeoutMs, map, allow: allowedTool && [name] };
    });
  }

  /** Warns about unused tools, and declares those of a supported type. */
  reportUnused(): void {
    for (const tool of [...this.#unused]) {
      const isDeclared = this.#servers.includes(tool)
        ? this.declareMcpServer(tool.id ?? tool.name)
        : this.declareTool(tool);
      const advice = isDeclared ? "Add it to the nodes that need it" : "It was not imported";
      this.#builder.addWarning(
        undefined,
        "left-out",
        `The tool "${asNonBlankString(tool.name, tool.type)}" is not referenced by any node. ${advice}.`,
      );
    }
  }

  #declareOnce(source: JsonObject, build: () => Tool): string {
    const name = this.#declared.get(source) ?? this.#builder.addTool(build());
    this.#declared.set(source, name);
    return name;
  }

  #buildHttpTool(tool: JsonObject): Tool {
    const name = asNonBlankString(tool.name, tool.tool_id) ?? "function";
    const { parameters, fields } = readParameters(readBody(tool.parameters));
    const request = readRequest(tool.url, tool.method, tool.headers, tool.timeout_ms);
    request.query = { ...readEntries(tool.query_params), ...(request.method === "GET" ? fields : {}) };
    if (request.method !== "GET")
      request.body = tool.args_at_root ? fields : { name, args: fields, call: CALL_METADATA };
    const map = buildResponseMap(this.#builder, Object.entries(asObject(tool.response_variables)));
    return { type: "http", name, description: asNonBlankString(tool.description), parameters, request, map };
  }
}
