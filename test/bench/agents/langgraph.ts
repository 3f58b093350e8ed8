import { Annotation, END, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import type { Runner, Shape } from "./main.ts";

/**
 * Creates a LangGraph runner for the same graph topology, with the in-memory checkpointer. The graph is compiled once,
 * outside the measured time.
 */
export function createLangGraphRunner({ kind, size }: Shape): Runner {
  const state = Annotation.Root({
    visits: Annotation<number>({ reducer: (sum, increment) => sum + increment, default: () => 0 }),
  });
  const graph: any = new StateGraph(state);
  const names = Array.from({ length: size }, (_, index) => `n${index}`);
  for (const name of names) graph.addNode(name, () => ({ visits: 1 }));
  for (const [index, name] of names.entries()) graph.addEdge((kind === "chain" && names[index - 1]) || START, name);
  if (kind === "fan") graph.addNode("join", () => ({})).addEdge(names, "join");
  graph.addEdge(kind === "fan" ? "join" : names.at(-1), END);
  const compiled = graph.compile({ checkpointer: new MemorySaver() });
  return {
    async run() {
      const options = { recursionLimit: size + 10, configurable: { thread_id: crypto.randomUUID() } };
      const { visits } = await compiled.invoke({}, options);
      if (visits !== size) throw new Error(`LangGraph ran ${visits} of ${size} nodes`);
    },
  };
}
