import { asArray, asNonBlankString, asObject, asObjects } from "../../../graph/coerce.ts";
import type { Json, JsonObject } from "../../../graph/json.ts";
import { toText, type Value } from "../../../graph/value.ts";
import type { NodeOf, VoiceNode } from "../../document.ts";
import { CLOCK_PATHS, type Importer } from "../importer.ts";
import {
  addPlaceholderTool,
  buildComparison,
  buildResponseMap,
  createPlaceholderNode,
  type NodeBase,
  readBody,
  readRequest,
} from "../node-builders.ts";
import { readPosition, type WorkflowBuilder } from "../workflow-builder.ts";

const CONVERSATION_NODE_TYPES = ["Default", "Wait for Response", "Knowledge Base", "Vector DB Knowledge Base"];
const SUPPORTED_FIELDS = `name type active isStart prompt text condition isGlobal globalLabel globalDescription globalPrompt extractVars kb tools
  transferNumber modelOptions url method body headers auth timeoutValue responseData responsePathways routes fallbackNodeId`;

export const blandImporter: Importer = {
  name: "bland",
  builtIns: {
    phone_number: ["call.from"],
    from: ["call.from"],
    to: ["call.to"],
    call_id: ["call.id"],
    c_id: ["call.id"],
    channel: ["call.channel"],
    now: CLOCK_PATHS,
    now_utc: CLOCK_PATHS,
    today: ["now.date"],
  },

  canImport: ({ nodes }) =>
    asObjects(nodes).some(
      ({ type, data }) =>
        data && ([...CONVERSATION_NODE_TYPES, "End Call"].includes(toText(type)) || "isStart" in asObject(data)),
    ),

  readFlow(file, builder) {
    const nodes = asObjects(file.nodes);
    const promptSources = [file, ...nodes].flatMap((owner) => [
      asObject(owner.globalConfig),
      owner,
      asObject(owner.data),
    ]);
    builder.name = asNonBlankString(file.name);
    builder.settings.globalPrompt = promptSources
      .map(({ globalPrompt }) => asNonBlankString(globalPrompt))
      .find(Boolean);
    const conditions = new Map<string, string | undefined>();
    for (const node of nodes.filter(({ globalConfig }) => !globalConfig)) {
      const data = asObject(node.data);
      const condition = [asNonBlankString(data.globalLabel), asNonBlankString(data.globalDescription)]
        .filter(Boolean)
        .join(". ");
      const base: NodeBase = {
        id: builder.claimId(asNonBlankString(node.id)),
        label: asNonBlankString(data.name),
        position: readPosition(node.position),
        global: data.isGlobal ? { type: "prompt", condition } : undefined,
      };
      builder.addNode(readNode(builder, base, asNonBlankString(node.type) ?? "Default", data));
      if (data.isStart) builder.start ??= base.id;
      conditions.set(base.id, asNonBlankString(data.condition));
      builder.warnUnsupportedFields(base.id, data, SUPPORTED_FIELDS);
      builder.warnUnsupportedFields(base.id, asObject(data.modelOptions), "skipUserResponse block_interruptions");
    }
    const routes = new Set(builder.edges.map(({ from, to }) => `${from} ${to}`));
    for (const edge of asObjects(file.edges)) {
      const [from, to] = [
        builder.resolveId(asNonBlankString(edge.source) ?? ""),
        builder.resolveId(asNonBlankString(edge.target)),
      ];
      // The export also lists a webhook's routes as edges, so skip the duplicates.
      if (!routes.has(`${from} ${to}`))
        readEdge(builder, from, to, { ...edge, ...asObject(edge.data) }, conditions.get(from));
    }
    builder.warnUnsupportedFields(undefined, file, "id name description nodes edges globalPrompt globalConfig");
  },
};

/**
 * Adds an equation or prompt edge. Appends `nodeCondition` to a prompt edge, because Bland requires a node's
 * `condition` to be true before any transition.
 */
function readEdge(
  builder: WorkflowBuilder,
  from: string,
  to: string | undefined,
  edge: JsonObject,
  nodeCondition: string | undefined,
): void {
  const rule = readRules(edge.condition);
  const conditionParts = [
    asNonBlankString(edge.label),
    asNonBlankString(edge.description),
    nodeCondition && `Only once this is met: ${nodeCondition}`,
  ];
  builder.addEdge(from, to, rule ? "equation" : "prompt", rule || conditionParts.filter(Boolean).join(". "));
}

function readRules(rules: Value): string {
  return asObjects(rules)
    .filter(({ field }) => asNonBlankString(field))
    .map(({ field, operator, value }) => buildComparison(field, operator, value))
    .join(" and ");
}

function readNode(builder: WorkflowBuilder, base: NodeBase, type: string, data: JsonObject): VoiceNode {
  const [message, prompt] = [asNonBlankString(data.text), asNonBlankString(data.prompt)];
  const extract = asArray(data.extractVars).flatMap((row) => {
    const [name, kind = "", description = ""] = asArray(row);
    return asNonBlankString(name) ? [builder.variables.declare(toText(name), { type: kind, description })] : [];
  });
  if (CONVERSATION_NODE_TYPES.includes(type)) return { ...readConversation(builder, base, type, data), extract };
  if (type === "End Call") return { ...base, type: "end", message, prompt, extract };
  if (type.startsWith("Transfer") && type !== "Transfer Pathway") {
    return { ...base, type: "transfer", to: asNonBlankString(data.transferNumber), message, prompt, extract };
  }
  if (type === "Route") {
    for (const { conditions, targetNodeId } of asObjects(data.routes)) {
      builder.addEdge(base.id, builder.resolveId(asNonBlankString(targetNodeId)), "equation", readRules(conditions));
    }
    if (data.fallbackNodeId) builder.addEdge(base.id, builder.resolveId(asNonBlankString(data.fallbackNodeId)), "else");
    return { ...base, type: "condition", extract };
  }
  for (const pathway of asArray(data.responsePathways)) readPathway(builder, base.id, pathway);
  const unspokenText = type === "Webhook" ? prompt : (message ?? prompt);
  if (unspokenText) {
    builder.addNote(base, unspokenText);
    builder.addWarning(
      base.id,
      "left-out",
      "The node's prompt is not spoken. It was imported as a note next to the node.",
    );
  }
  if (type !== "Webhook") return { ...createPlaceholderNode(builder, base, `Bland's ${type} step`), extract };
  const map = buildResponseMap(
    builder,
    asObjects(data.responseData).map((row) => [row.name, row.data]),
  );
  return { ...base, type: "request", request: readWebhook(data), map, filler: message, extract };
}

function readConversation(
  builder: WorkflowBuilder,
  base: NodeBase,
  type: string,
  data: JsonObject,
): NodeOf<"conversation"> {
  const options = asObject(data.modelOptions);
  // Inline knowledge base text is imported. A stored knowledge base is referenced by id, and is not.
  const facts = type === "Knowledge Base" && /\s/.test(toText(data.kb)) ? toText(data.kb) : undefined;
  if (!facts) builder.warnKnowledgeBase(base.id, data.kb ?? (type.includes("Knowledge") || undefined));
  const parts = [
    asNonBlankString(data.prompt),
    facts && `Answer from these facts:\n${facts}`,
    asNonBlankString(data.condition) && `Your goal: ${data.condition}`,
  ];
  const tools = asObjects(data.tools).map(({ name, description, config }) => {
    const [toolName, toolDescription] = [asNonBlankString(name) ?? "tool", asNonBlankString(description)];
    if (!asObject(config).url)
      return addPlaceholderTool(builder, base.id, toolName, "it is in Bland's library", toolDescription);
    return builder.addTool({
      type: "http",
      name: toolName,
      description: toolDescription,
      request: readWebhook(asObject(config)),
    });
  });
  return {
    ...base,
    type: "conversation",
    firstMessage: asNonBlankString(data.text),
    prompt: asNonBlankString(parts.filter(Boolean).join("\n\n")),
    tools,
    wait: options.skipUserResponse ? false : undefined,
    bargeIn: options.block_interruptions ? false : undefined,
  };
}

function readWebhook({
  url,
  method,
  headers,
  body,
  auth,
  timeoutValue,
  timeout,
}: JsonObject): NodeOf<"request">["request"] {
  const request = readRequest(url, method, headers, Number(timeoutValue ?? timeout) * 1000);
  const { type, token } = asObject(auth);
  const scheme = /basic/i.test(toText(type)) ? "Basic" : "Bearer";
  if (asNonBlankString(token)) request.headers = { ...request.headers, Authorization: `${scheme} ${token}` };
  return { ...request, body: request.method === "GET" ? undefined : readBody(body) };
}

/** Reads a row of variable, operator, value and target. A non-2xx status maps to the error edge. */
function readPathway(builder: WorkflowBuilder, from: string, pathway: Json): void {
  const [variable, operator, value, target] = asArray(pathway);
  const to = builder.resolveId(asNonBlankString(asObject(target).id, target));
  const name = toText(variable);
  if (name === "BlandStatusCode") {
    const isSuccess = toText(value).startsWith("2") ? !/^(!=|>)$/.test(toText(operator)) : toText(operator) === "<";
    builder.addEdge(from, to, isSuccess ? "else" : "error");
  } else if (/^(default|$)/i.test(name) && !asNonBlankString(operator))
    builder.addEdge(from, to, /fail/i.test(name) ? "error" : "else");
  else builder.addEdge(from, to, "equation", buildComparison(variable, operator, value));
}
