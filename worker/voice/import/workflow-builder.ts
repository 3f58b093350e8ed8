import { asNumber, asObject } from "../../graph/coerce.ts";
import type { Issue } from "../../graph/issue.ts";
import type { JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import { createNameAllocator, toIdentifier } from "../../graph/names.ts";
import type { Tool } from "../../graph/tool.ts";
import { isEmpty, type Value } from "../../graph/value.ts";
import type { VoiceDocument, VoiceEdge, VoiceNode, VoiceSettings } from "../document.ts";
import { ImportError } from "./import-error.ts";
import { VariableList } from "./variable-list.ts";

export type Position = { x: number; y: number };

/** An exported edge, whose target may be missing. */
export type UnresolvedEdge = Omit<VoiceEdge, "to"> & { to: string | undefined };

/**
 * A workflow under construction, with the vendor's placeholders and variable names still untranslated. An importer
 * populates it, and the vendor-independent repairs convert it to a valid document.
 */
export class WorkflowBuilder {
  readonly nodes = new Map<string, VoiceNode>();
  readonly tools: Tool[] = [];
  readonly variables = new VariableList();
  readonly settings: VoiceSettings = {};
  readonly notes: NonNullable<VoiceDocument["notes"]> = [];
  edges: UnresolvedEdge[] = [];
  name: string | undefined;
  start: string | undefined;
  readonly #warnings = new Map<string, Issue>();
  readonly #ids = new Map<string, string>();
  readonly #generateUniqueId = createNameAllocator();
  readonly #generateUniqueToolName = createNameAllocator();

  /** Maps a vendor's node id to a Callsheet id, whether or not the node has been added. */
  resolveId<Raw extends string | undefined>(vendorId: Raw): string | Extract<Raw, undefined> {
    if (vendorId === undefined) return vendorId as Extract<Raw, undefined>;
    const id = this.#ids.get(vendorId) ?? this.allocateId(vendorId);
    this.#ids.set(vendorId, id);
    return id;
  }

  /** Returns a unique id for a new node. If `vendorId` is a duplicate, edges target the first node with that id. */
  claimId(vendorId: string | undefined): string {
    const id = this.resolveId(vendorId) ?? this.allocateId("node");
    if (!this.nodes.has(id)) return id;
    const uniqueId = this.allocateId(id);
    this.addWarning(
      uniqueId,
      "duplicate-id",
      `Duplicate node id "${vendorId}". Edges reference the first node with that id.`,
    );
    return uniqueId;
  }

  allocateId(preferredId: string): string {
    return this.#generateUniqueId(toIdentifier(preferredId, "node"));
  }

  addNode<Node extends VoiceNode>(node: Node): Node {
    if (this.nodes.size === LIMITS.nodes)
      throw new ImportError(`The imported flow exceeds the maximum of ${LIMITS.nodes} nodes.`, true);
    this.nodes.set(node.id, node);
    return node;
  }

  /** Returns the id, label and position for a generated node next to `anchor`. */
  createAdjacentNodeBase(
    anchor: Pick<VoiceNode, "id" | "position">,
    label: string,
  ): { id: string; label: string; position?: Position } {
    const position = anchor.position && { x: anchor.position.x + 160, y: anchor.position.y + 220 };
    return { id: this.allocateId(`${anchor.id} ${label.toLowerCase()}`), label, position };
  }

  addEdge(from: string, to: string | undefined, type: VoiceEdge["type"], condition?: string): UnresolvedEdge {
    const edge = { from, to, type, condition };
    this.edges.push(edge);
    return edge;
  }

  /** Declares `tool` and returns its unique name. */
  addTool(tool: Tool): string {
    const name = this.#generateUniqueToolName(tool.name.replace(/[^\w-]+/g, "_") || "tool");
    this.tools.push({ ...tool, name });
    return name;
  }

  /** Adds a canvas note above `anchor`, for text with no corresponding field. */
  addNote(anchor: Pick<VoiceNode, "id" | "position">, text: string): void {
    const position = anchor.position && { x: anchor.position.x, y: anchor.position.y - 160 };
    this.notes.push({ id: this.allocateId(`${anchor.id} note`), text, position });
  }

  addWarning(nodeId: string | undefined, code: string, message: string): void {
    this.#warnings.set(`${nodeId} ${message}`, { code, severity: "warning", message, nodeId });
  }

  /** Warns about the non-empty fields of `object` that are not in the whitespace-separated `supportedFields`. */
  warnUnsupportedFields(nodeId: string | undefined, object: JsonObject, supportedFields: string): void {
    const handled = supportedFields.split(/\s+/);
    const unsupportedFields = Object.keys(object).filter(
      (key) => !handled.includes(key) && object[key] !== false && !isEmpty(object[key]),
    );
    if (unsupportedFields.length > 0)
      this.addWarning(nodeId, "left-out", `Unsupported fields were not imported: ${unsupportedFields.join(", ")}.`);
  }

  warnKnowledgeBase(nodeId: string | undefined, reference: Value): void {
    if (isEmpty(reference)) return;
    this.addWarning(
      nodeId,
      "knowledge-base",
      "The knowledge base was not imported. Add its content to a prompt, or query it with a tool.",
    );
  }

  /** The import warnings, each prefixed with its node's label for display outside the canvas. */
  get warnings(): Issue[] {
    return [...this.#warnings.values()].map(({ nodeId, ...warning }) => {
      const node = this.nodes.get(nodeId ?? "");
      return node ? { ...warning, message: `"${node.label ?? node.id}": ${warning.message}`, nodeId } : warning;
    });
  }
}

export function readPosition(value: Value): Position | undefined {
  const [x, y] = [asNumber(asObject(value).x), asNumber(asObject(value).y)];
  return x === undefined || y === undefined ? undefined : { x, y };
}
