import type { JsonObject } from "../../../../graph/json.ts";
import type { WorkflowBuilder } from "../../workflow-builder.ts";
import type { RetellToolRegistry } from "./tools.ts";

/** The import context of the top-level flow or of one component instance. */
export interface GraphContext {
  builder: WorkflowBuilder;
  toolRegistry: RetellToolRegistry;
  /** The node id prefix, since a component may be inlined more than once. */
  prefix: string;
  components: JsonObject[];
  /** The enclosing components, for cycle detection. */
  ancestors: JsonObject[];
  /** The id of the target node for a component's End nodes. */
  exit?: string;
}

export function resolveTargetId({ builder, prefix }: GraphContext, raw: string | undefined): string | undefined {
  return raw === undefined ? undefined : builder.resolveId(prefix + raw);
}
