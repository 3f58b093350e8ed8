/** Builds an agent document. Every document has a Start node with the id `start`. */
export const buildAgentDocument = (nodes: object[], edges: object[], tools: object[] = [], settings?: object): any => ({
  format: 1,
  kind: "agent",
  settings,
  tools,
  nodes: [{ id: "start", type: "start" }, ...nodes],
  edges,
});

export const buildAgentNode = (id: string, overrides?: object) => ({
  id,
  type: "agent",
  model: `custom/${id}`,
  ...overrides,
});
export const buildToolNode = (id: string, overrides?: object) => ({ id, type: "tool", tool: id, ...overrides });
export const buildMergeNode = (id: string, strategy?: string) => ({ id, type: "merge", strategy });
export const buildSwitchNode = (id: string, condition: string) => ({
  id,
  type: "switch",
  cases: [{ id: "yes", condition }],
});

export const buildHttpTool = (name: string, request?: object) => ({
  name,
  type: "http",
  parameters: { type: "object", properties: { id: { type: "string" } } },
  request: { url: `https://backend.example/${name}`, ...request },
});

export const buildParallelEdge = (from: string, to: string) => ({ from, to, type: "parallel" });
export const buildConditionalEdge = (from: string, id: string, to: string) => ({
  from,
  to,
  type: "conditional",
  case: id,
});
export const buildToolEdge = (from: string, to: string, overrides?: object) => ({
  from,
  to,
  type: "tool",
  ...overrides,
});

export const getNodeStates = (run: any) =>
  Object.fromEntries(Object.entries<any>(run.nodes).map(([id, { state }]) => [id, state]));

export const containsText = (request: unknown, text: string) => JSON.stringify(request).includes(text);
