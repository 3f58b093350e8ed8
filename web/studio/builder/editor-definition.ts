import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { DeploymentSettings } from "../../../worker/api/schemas/settings.ts";
import type { Issue } from "../../../worker/graph/issue.ts";
import type { SpeechSettings } from "../../../worker/voice/speech/settings.ts";
import type { GraphDocument, GraphEdge, GraphNode } from "../canvas/graph.ts";
import type { Suggestion } from "./fields/suggestions.tsx";

export interface FormProps<Value> {
  value: Value;
  /** Receives the changed fields. A field set to `undefined` is removed. */
  onChange(patch: Partial<Value>): void;
}

export interface PaletteItem {
  /** The new node's fields. The builder adds an id, a label and a position. */
  node: { type: string; [field: string]: unknown };
  description: string;
  /** Overrides the title of the node's type, as `icon` overrides its icon. */
  title?: string;
  icon?: LucideIcon;
  /** If true, the node is added without an incoming edge. */
  isStandalone?: boolean;
}

export interface PanelTab {
  id: string;
  title: string;
  icon: LucideIcon;
  Content: ComponentType;
}

/** The validation inputs that are not part of the document. */
export interface ValidationContext {
  speech: SpeechSettings;
  deployment: DeploymentSettings | undefined;
}

/**
 * Configures the builder for one workflow kind. Canvas styles are defined separately, by an `Appearance`. Its
 * components access the document through `useDraft` and `useEditor`. `schema`, `validate`, `getSuggestions` and
 * `renameNode` are called only after `loadLazyModules` resolves.
 */
export interface EditorDefinition<Document extends GraphDocument = GraphDocument> {
  /** Validates pasted clipboard data. */
  schema: { parse(clipboardData: unknown): Document };
  palette: readonly PaletteItem[];
  NodeForm: ComponentType<FormProps<Document["nodes"][number]>>;
  EdgeForm: ComponentType<FormProps<NonNullable<Document["edges"]>[number]>>;
  /** Returns the valid types for a new edge between `from` and `to`, default first. An empty array forbids the edge. */
  getEdgeTypes(document: Document, from: string, to: string): string[];
  /** Returns `edge` with the new `type`, omitting the fields that the type does not use. */
  retypeEdge?(edge: GraphEdge, type: string, document: Document): GraphEdge;
  /** The edge type that is evaluated in document order. Edges of this type can be reordered. */
  orderedEdgeType?: string;
  /** Whether the document has a `start` field with the ID of its entry node. */
  hasStart: boolean;
  hasNotes: boolean;
  /** Keys of the top-level arrays, such as `variables`, whose items are copied with the nodes that reference them. */
  declarations: readonly string[];
  /** Rewrites references to node ID `from`, other than those in edges and `start`. */
  renameNode?(document: Document, from: string, to: string): Document;
  validate(document: Document, context: ValidationContext): Issue[];
  /** Returns the ID of the tab to open for an issue that has no `nodeId` or `edgeId`. */
  getIssueTab?(issue: Issue): string | undefined;
  /** Returns the `{{` completions for the fields of `node`, or for workflow-level fields if `node` is omitted. */
  getSuggestions(document: Document, node?: GraphNode): Suggestion[];
  /** The side panel tabs between Inspector and Issues. */
  tabs: readonly PanelTab[];
  /** UI text that describes the workflow's behavior while it is disabled. */
  disabledDescription: string;
  /** Toolbar buttons. They open the run panel with `useOpenRun`. */
  Actions: ComponentType;
  RunPanel: ComponentType<{ draft: boolean; onClose(): void }>;
}

/** Erases the `Document` type parameter. This is safe because a definition receives only documents of its own kind. */
export function defineEditor<Document extends GraphDocument>(definition: EditorDefinition<Document>): EditorDefinition {
  return definition as unknown as EditorDefinition;
}
