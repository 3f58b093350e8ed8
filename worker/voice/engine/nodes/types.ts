import type { IssueLocation } from "../../../graph/checks/sources.ts";
import type { Issue } from "../../../graph/issue.ts";
import type { Json } from "../../../graph/json.ts";
import type { Tool } from "../../../graph/tool.ts";
import type { Decision } from "../../director/types.ts";
import type { VoiceNode } from "../../document.ts";
import type { Flow } from "../flow.ts";
import type { NodeRuntime } from "../node-execution.ts";
import type { Transition } from "../step-context.ts";

/** The properties of one node that do not depend on the call. */
export interface NodeTraits {
  /**
   * When the node's edges are evaluated. `waiting`: after a user turn. `automatic`: without one. `handoff`: after the
   * call is handed off, so the node needs no edge. `terminal`: never.
   */
  mode: "waiting" | "automatic" | "handoff" | "terminal";
  /** Whether failure is an expected result, so that the node should have an error edge. */
  canFail?: boolean;
  /** The variables extracted from user input. */
  extracted?: string[];
  /** The variables that are extracted, and must have a value before a prompt or else edge is taken. */
  required?: string[];
  assignments?: { variable: string; value: Json }[];
  /** The variables that the node's own fields map from a response. */
  mapped?: string[];
  /** The declared tools that the node references. */
  tools?: string[];
  /** Templates that may reference `secrets`. */
  request?: object;
  /** For a node that requires a model, a hint on how to remove that requirement. */
  noModelAdvice?: string;
}

/** The static part of a node type. It is bundled with the studio, for the validator. */
export interface NodeDefinition<Node extends VoiceNode = VoiceNode> {
  describe(node: Node): NodeTraits;
  /** Checks the fields that are specific to the type. */
  validate?(node: Node, location: IssueLocation, tools: ReadonlyMap<string, Tool>): Issue[];
}

/** The result of one user turn. `failed` counts as an attempt only if no global interrupts the turn. */
export type CollectionResult = { result: "accepted"; edgeId?: string } | { result: "pending" | "failed" };

/** The behavior of a node that must accept a value for its single extracted variable before any edge is evaluated. */
interface CollectionBehavior<Node> {
  requiresReadBack(node: Node, flow: Flow): boolean;
  collectValue(node: Node, runtime: NodeRuntime, decision: Decision): CollectionResult;
  /** Updates the visit after a turn with no transition. May return a failure transition. */
  recordAttempt(node: Node, runtime: NodeRuntime, result: CollectionResult): Transition | undefined;
}

export interface NodeRequest {
  isAwaited: boolean;
  /** The response path of each variable. */
  responseMap: Record<string, string>;
}

/** The run-time part of a node type. It calls the engine through `NodeRuntime`, because a direct import would be a cycle. */
export interface NodeBehavior<Node extends VoiceNode = VoiceNode> {
  /** Runs a node that is not `waiting`, after the extraction whose result is `decision`. Defaults to `runtime.exit`. */
  execute?(node: Node, runtime: NodeRuntime, decision?: Decision): Transition | undefined;
  /** Whether the node handles user turns, and a global can return to it. */
  acceptsInput?: boolean;
  collection?: CollectionBehavior<Node>;
  /** Whether nothing runs between extraction and routing, so that one decision request covers both. */
  routesOnExtraction?: boolean;
  /** The outcome with which the call ends if no edge matches. Without one, the node fails. */
  defaultOutcome?: string;
  /** Returns the template of the fixed line that plays first, which TTS prefetch synthesizes in advance. */
  getMessage?(node: Node): string | undefined;
  /** Returns the tools that the model may call in the node's generated lines. */
  getModelTools?(node: Node): string[] | undefined;
  /** Whether the node emits no speech and awaits no result, so that reply prediction can traverse it. */
  isSilent?(node: Node): boolean;
  /** Describes the node's request. Defined only for a node that emits a `request` effect. */
  describeRequest?(node: Node, flow: Flow): NodeRequest;
}
