import { DEFAULT_SETTINGS, type NodeOf, type VoiceNode } from "../../document.ts";
import { describeNode } from "../../engine/nodes/registry.ts";
import { RETURN } from "../../return-target.ts";
import type { UnresolvedEdge, WorkflowBuilder } from "../workflow-builder.ts";

/**
 * Matches conditions that indicate only that an internal node completed. "user said yes" is Vapi's default for a new
 * edge.
 */
const COMPLETION_PATTERN =
  /\b(after|complet\w+|done|executed|extracted|finish\w*|returned|succe\w+|continue|next|proceed)\b|^(if the )?user said yes$/i;
const SUCCESS = /\b(succe\w+|completed)\b/i;
const FAILURE = /\b(fail\w*|errors?|unsuccessful\w*|timed? ?out)\b/i;
const NEGATION = /\b(no|not|without|never)\b|n't\b/i;

const END_NODE_FIELDS = {
  goodbye: { label: "Goodbye", message: "Thank you for calling. Goodbye." },
  failed: { label: "Step failed", message: DEFAULT_SETTINGS.errorMessage, outcome: "error" },
};

type EndNodeResolver = (kind: keyof typeof END_NODE_FIELDS) => string;

/** Adds missing outgoing edges. If the export specifies no target, the call waits or ends; no branch is inferred. */
export function repairDeadEnds(builder: WorkflowBuilder): void {
  const edges = Map.groupBy(builder.edges, ({ from }) => from);
  const targetIds = new Set([builder.start, ...builder.edges.map(({ to }) => to)]);
  const getEndNodeId = createEndNodeResolver(builder);
  for (const node of [...builder.nodes.values()]) {
    const outgoingEdges = edges.get(node.id) ?? [];
    const isReachableOnlyAsGlobal = node.global !== undefined && !targetIds.has(node.id);
    if (node.type === "request") addErrorEdge(builder, node, outgoingEdges, getEndNodeId);
    if (node.type === "transfer" && !node.to) {
      node.to = `{{${builder.variables.declare("transfer_number")}}}`;
      builder.addWarning(
        node.id,
        "placeholder",
        "The transfer node has no destination number. It fails until you set one, or pass the transfer_number variable at call start.",
      );
    }
    if (describeNode(node).mode === "automatic")
      addElseEdge(builder, node, outgoingEdges, isReachableOnlyAsGlobal, getEndNodeId);
    else if (node.type === "conversation")
      addExitEdge(builder, node, outgoingEdges, isReachableOnlyAsGlobal, getEndNodeId);
  }
}

/** Returns a function that lazily adds each kind of End node once, to the right of all other nodes. */
function createEndNodeResolver(builder: WorkflowBuilder): EndNodeResolver {
  const ids = new Map<string, string>();
  const xCoordinates = [...builder.nodes.values()].flatMap(({ position }) => position?.x ?? []);
  const x = Math.max(...xCoordinates) + 450;
  return (kind) => {
    const position = xCoordinates.length > 0 ? { x, y: ids.size * 240 } : undefined;
    const id =
      ids.get(kind) ??
      builder.addNode({ id: builder.allocateId(kind), type: "end", position, ...END_NODE_FIELDS[kind] }).id;
    ids.set(kind, id);
    return id;
  };
}

/**
 * Adds an error edge. Vendors route a failed request through the regular edges, but in Callsheet a failure follows only
 * the error edge.
 */
function addErrorEdge(
  builder: WorkflowBuilder,
  node: NodeOf<"request">,
  edges: UnresolvedEdge[],
  getEndNodeId: EndNodeResolver,
): void {
  if (edges.some(({ type }) => type === "error") || node.wait === false) return;
  const createConditionMatcher = (pattern: RegExp) => (edge: UnresolvedEdge) =>
    edge.type === "prompt" && pattern.test(edge.condition ?? "") && !NEGATION.test(edge.condition ?? "");
  const successEdge = edges.find(createConditionMatcher(SUCCESS));
  const elseEdge = successEdge && edges.find(({ type }) => type === "else");
  const failureEdge = [...edges.filter(createConditionMatcher(FAILURE)), elseEdge].find(
    (edge) => edge && edge.to !== successEdge?.to,
  );
  if (!failureEdge && !node.placeholder) return;
  builder.addEdge(node.id, failureEdge?.to ?? getEndNodeId("failed"), "error");
  builder.addWarning(
    node.id,
    "added-edge",
    `Added an error edge to ${failureEdge ? `node "${failureEdge.to}"` : "an End node that plays the error message"}.`,
  );
}

function addElseEdge(
  builder: WorkflowBuilder,
  node: VoiceNode,
  edges: UnresolvedEdge[],
  isReachableOnlyAsGlobal: boolean,
  getEndNodeId: EndNodeResolver,
): void {
  if (edges.some(({ type }) => type === "else")) return;
  const branches = edges.filter(({ type }) => type !== "error");
  const [onlyBranch] = branches.length === 1 ? branches : [];
  const conditionText = onlyBranch?.condition ?? "";
  const isUnconditional =
    node.type === "conversation" ||
    (COMPLETION_PATTERN.test(conditionText) && !NEGATION.test(conditionText) && !FAILURE.test(conditionText));
  if (onlyBranch?.type === "prompt" && isUnconditional) {
    Object.assign(onlyBranch, { type: "else", condition: undefined, examples: undefined });
    builder.addWarning(
      node.id,
      "changed",
      `The node's only edge, "${conditionText.slice(0, 120)}", is now taken unconditionally when the node completes.`,
    );
  } else if (isReachableOnlyAsGlobal || branches.length === 0) {
    builder.addEdge(node.id, isReachableOnlyAsGlobal ? RETURN : getEndNodeId("goodbye"), "else");
    builder.addWarning(
      node.id,
      "added-edge",
      `The node had no outgoing edge. Added an edge to ${isReachableOnlyAsGlobal ? "the interrupted node" : "an End node"}.`,
    );
  } else {
    const prompt =
      "Tell the caller briefly where things stand, ask for anything that is still missing, and help them go on.";
    const extract = node.type === "condition" ? node.extract : undefined;
    const { id } = builder.addNode({
      ...builder.createAdjacentNodeBase(node, "Wait"),
      type: "conversation",
      prompt,
      extract,
    });
    builder.addEdge(node.id, id, "else");
    for (const branch of branches) builder.edges.push({ ...branch, from: id });
    builder.addWarning(
      node.id,
      "added-edge",
      `The node had no else edge. Added one to the new conversation node "${id}", which stays active until an edge condition matches.`,
    );
  }
}

function addExitEdge(
  builder: WorkflowBuilder,
  node: VoiceNode,
  edges: UnresolvedEdge[],
  isReachableOnlyAsGlobal: boolean,
  getEndNodeId: EndNodeResolver,
): void {
  if (!isReachableOnlyAsGlobal && edges.length === 0) {
    const edge = builder.addEdge(
      node.id,
      getEndNodeId("goodbye"),
      "prompt",
      "The caller has nothing more to ask, or says goodbye",
    );
    edge.examples = ["goodbye", "bye", "that's all"];
    builder.addWarning(
      node.id,
      "added-edge",
      "The node had no outgoing edge. Added an edge to an End node, taken when the caller has no further requests.",
    );
  }
  // Without a $return edge, a global returns after one turn. In the vendor's runtime it waits until an edge matches.
  if (isReachableOnlyAsGlobal && edges.length > 0 && !edges.some(({ to, type }) => to === RETURN || type === "else")) {
    builder.addEdge(node.id, RETURN, "prompt", "The caller wants to go back to what was being discussed before");
    builder.addWarning(
      node.id,
      "added-edge",
      "The global node stays active until an edge condition matches. Added a return edge to the interrupted node.",
    );
  }
}
