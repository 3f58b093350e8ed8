import type { ReactElement } from "react";
import type { AgentDocument, AgentNodeOf } from "../../../worker/agents/document.ts";
import { getNodeDisplayName } from "../canvas/graph.ts";
import { Select } from "../ui/select.tsx";

interface StartSelectProps {
  document: AgentDocument;
  /** The selected start node's ID. Defaults to the first start node. */
  value: string | undefined;
  onChange(id: string): void;
}

/** Start node selector. Renders nothing if the document has fewer than two start nodes. */
export function StartSelect({ document, value, onChange }: StartSelectProps): ReactElement | null {
  const options = document.nodes
    .filter(({ type }) => type === "start")
    .map((node) => ({ value: node.id, label: `Begin at ${getNodeDisplayName(node)}` }));
  if (options.length < 2) return null;
  return <Select aria-label="Start" options={options} value={value ?? options[0]?.value} onChange={onChange} />;
}

/** Returns the start node with `id`, or the first start node if there is no match. */
export function resolveStartNode({ nodes }: AgentDocument, id: string | undefined): AgentNodeOf<"start"> | undefined {
  const startNodes = nodes.filter((node) => node.type === "start");
  return startNodes.find((node) => node.id === id) ?? startNodes[0];
}
