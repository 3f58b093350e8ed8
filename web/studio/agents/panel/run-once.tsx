import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Play } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { JsonObject } from "../../../../worker/graph/json.ts";
import { buildRunOverlay, useCanvasOverlay } from "../../runs/overlay.ts";
import { startRun, useRun } from "../../runs/queries.ts";
import { RunDetail } from "../../runs/run-detail.tsx";
import { StateBadge } from "../../runs/state-badge.tsx";
import { StopRun } from "../../runs/stop-run.tsx";
import { Button, getButtonClasses } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { QueryBoundary } from "../../ui/query-boundary.tsx";
import { resolveStartNode, StartSelect } from "../start-select.tsx";
import { InputFields } from "./input-fields.tsx";
import type { RunPanelProps } from "./run-panel-props.ts";

export function RunOnce(props: RunPanelProps): ReactElement {
  const { workflowId, draft, document, beforeRun } = props;
  const [startId, setStartId] = useState<string>();
  const [input, setInput] = useState<JsonObject>({});
  const start = resolveStartNode(document, startId);
  const startMutation = useMutation({
    meta: { quiet: true },
    async mutationFn() {
      await beforeRun();
      return startRun(workflowId, { input, draft, start: start?.id });
    },
  });

  function selectStartNode(id: string): void {
    setStartId(id);
    setInput({});
  }

  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="grid grid-cols-1 gap-4 border-b p-4">
        <StartSelect document={document} value={start?.id} onChange={selectStartNode} />
        <InputFields schema={start?.inputs} value={input} onChange={setInput} />
        {startMutation.error && <Notice tone="danger">{startMutation.error.message}</Notice>}
        <Button variant="primary" icon={Play} busy={startMutation.isPending} onClick={() => startMutation.mutate()}>
          Start the run
        </Button>
      </div>
      {startMutation.data && <RunProgress key={startMutation.data.id} runId={startMutation.data.id} {...props} />}
    </div>
  );
}

function RunProgress({ runId, document, onOverlay }: RunPanelProps & { runId: string }): ReactElement {
  const query = useRun(runId);
  const tree = query.data?.tree;
  useCanvasOverlay(
    useMemo(() => tree && buildRunOverlay(document, tree), [document, tree]),
    onOverlay,
  );
  return (
    <QueryBoundary query={query}>
      {(report) => (
        <>
          <div className="flex items-center gap-2 px-4 pt-3">
            <StateBadge state={report.run.status} />
            <Link
              to="/runs/$runId"
              params={{ runId }}
              className={getButtonClasses("ghost", "ml-auto h-7 px-2 text-xs")}
            >
              Open this run
            </Link>
            <StopRun run={report.run} />
          </div>
          <RunDetail {...report} document={document} />
        </>
      )}
    </QueryBoundary>
  );
}
