import type { Json } from "../../graph/json.ts";
import { reportToParent } from "../loop/delegate.ts";
import { cleanUpAgent, runAgent } from "../loop/run-agent.ts";
import { createNodeStateEvent } from "./derived-events.ts";
import type { NodeExecutor } from "./execution.ts";
import { runTool } from "./run-tool.ts";

export const executeNodeRun: NodeExecutor = async (execution, nodeRun, signal) => {
  const context = { execution, nodeRun, signal };
  const { node } = nodeRun.indexedNode;
  function completeNodeRun(output: Json): void {
    execution.record({ ...createNodeStateEvent(nodeRun, "completed"), output });
    reportToParent(context);
  }
  try {
    signal.throwIfAborted();
    if (node.type === "agent") await runAgent(context, node, completeNodeRun);
    else if (node.type === "tool") completeNodeRun(await runTool(context, node));
  } catch (thrown) {
    const error = ((signal.aborted ? signal.reason : thrown) as Error).message;
    const state = signal.aborted ? (execution.state.halt?.status ?? "stopped") : "failed";
    if (node.type === "agent") await cleanUpAgent(context, error);
    const errorSuffix = signal.aborted && nodeRun.wasSent ? " Its request had been sent: outcome unknown." : "";
    execution.record({ ...createNodeStateEvent(nodeRun, state), error: error + errorSuffix });
    reportToParent(context);
  }
};
