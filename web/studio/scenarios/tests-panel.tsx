import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot, Ellipsis, ListChecks, Play, Plus, Rewind, Sparkles } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import type { StoredScenario } from "../../../worker/api/schemas/scenario.ts";
import type { ScenarioReport } from "../../../worker/voice/scenarios/result.ts";
import { requestJson } from "../api/client.ts";
import { settingsQuery } from "../api/settings.ts";
import { Section } from "../builder/fields/section.tsx";
import { useAutosaver, useEditor, useEditorState } from "../builder/state/context.ts";
import { useViewportControls } from "../canvas/use-viewport-controls.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { ScenarioEditor } from "./editor/scenario-editor.tsx";
import { ReplayDialog } from "./replay-dialog.tsx";
import { buildReportOverlay, findPrimaryDifference, type ResultRow } from "./report-overlay.ts";
import { ReportSummary } from "./report-summary.tsx";
import { buildScenariosPath, type EditableScenario, REPORTS_QUERY_KEY, runScenarios } from "./requests.ts";
import { ResultList } from "./result-list.tsx";
import { SimulateDialog } from "./simulate-dialog.tsx";
import { useLiveRun, useReport } from "./use-report.ts";

export function TestsPanel(): ReactElement {
  const [editor, autosaver, viewport] = [useEditor(), useAutosaver(), useViewportControls()];
  const workflowId = useEditorState((state) => state.workflow.id);
  const reportQuery = useReport();
  const liveRun = useLiveRun(reportQuery.data);
  const report = liveRun.report ?? reportQuery.data;
  const rows = report?.results ?? [];
  const [selectedId, setSelectedId] = useState<string>();
  const [dialog, setDialog] = useState<"replay" | "simulate" | EditableScenario>();
  const closeDialog = (): void => setDialog(undefined);
  const hasModel = useQuery(settingsQuery).data?.providers.some(({ configured }) => configured) ?? true;
  useReportOverlay(report, selectedId);

  const openMutation = useMutation({
    mutationFn: ({ id }: ResultRow) => requestJson<StoredScenario>("GET", buildScenariosPath(workflowId, id)),
    onSuccess: (stored) => setDialog(stored),
  });
  const runLive = useMutation({ mutationFn: liveRun.start });
  const runAll = useMutation({
    mutationFn: () => autosaver.save().then(() => reportQuery.refetch()),
    onSuccess: liveRun.clear,
  });

  function selectRow(row: ResultRow | undefined): void {
    setSelectedId(row?.id);
    const nodeId = row && findPrimaryDifference(row)?.nodeId;
    const position = editor.getDraft().nodes.find(({ id }) => id === nodeId)?.position;
    if (position) viewport.reveal(position);
  }

  function createScenario(): void {
    const now = `${new Date().toISOString().slice(0, 16)}:00Z`;
    setDialog({ scenario: { format: 1, name: "New scenario", now, model: hasModel && undefined, turns: [] } });
  }

  const actions = (
    <>
      <Button
        size="sm"
        icon={Play}
        disabled={rows.length === 0}
        busy={runAll.isPending}
        onClick={() => runAll.mutate()}
      >
        Run all
      </Button>
      <IconButton size="sm" icon={Plus} label="New scenario" onClick={createScenario} />
      <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="More ways to test" />}>
        <MenuItem icon={Sparkles} disabled={rows.length === 0 || runLive.isPending} onSelect={() => runLive.mutate()}>
          Run all with the live model
        </MenuItem>
      </Menu>
    </>
  );
  return (
    <>
      <Section title="Tests" description="They run on the draft after each edit, and send nothing." action={actions}>
        {report && rows.length > 0 && <ReportSummary report={report} isLive={liveRun.report !== undefined} />}
        {liveRun.completedCount !== undefined && (
          <Notice>
            Asking the model: {liveRun.completedCount} of {rows.length} done.
          </Notice>
        )}
        {report && reportQuery.error && <Notice tone="danger">{reportQuery.error.message}</Notice>}
        <div className="grid grid-cols-2 gap-2">
          <Button icon={Rewind} onClick={() => setDialog("replay")}>
            Replay real calls
          </Button>
          <Button icon={Bot} onClick={() => setDialog("simulate")}>
            Simulate a caller
          </Button>
        </div>
      </Section>
      <QueryBoundary query={reportQuery}>
        {() =>
          rows.length > 0 ? (
            <ResultList rows={rows} selectedId={selectedId} onSelect={selectRow} onEdit={openMutation.mutate} />
          ) : (
            <EmptyState
              icon={ListChecks}
              title="No scenarios yet"
              action={<Button onClick={createScenario}>Write a scenario</Button>}
            >
              Make a Test call or open a past call, and press Save as scenario.
            </EmptyState>
          )
        }
      </QueryBoundary>
      {dialog === "replay" && <ReplayDialog onClose={closeDialog} />}
      {dialog === "simulate" && <SimulateDialog rows={rows} onEdit={setDialog} onClose={closeDialog} />}
      {typeof dialog === "object" && <ScenarioEditor original={dialog} onClose={closeDialog} />}
    </>
  );
}

/** Applies the report overlay to the canvas, unless an open test call controls the overlay. */
function useReportOverlay(report: ScenarioReport | undefined, selectedId: string | undefined): void {
  const editor = useEditor();
  const { id, revision } = useEditorState((state) => state.workflow);
  const isCalling = useEditorState((state) => state.run !== undefined);
  const selectedRow = report?.results.find((row) => row.id === selectedId);
  // The report omits `turns` for passing scenarios.
  const detailedRow = useQuery({
    queryKey: [...REPORTS_QUERY_KEY, id, revision, selectedId],
    queryFn: () => runScenarios(id, { ids: [selectedId ?? ""], detail: true }),
    enabled: selectedRow !== undefined && !selectedRow.turns,
  }).data?.results[0];
  const displayedRow = selectedRow?.turns ? selectedRow : selectedRow && detailedRow;
  useEffect(() => {
    if (!report?.results.length || isCalling) return;
    const overlay = buildReportOverlay(report, displayedRow);
    editor.setState({ overlay });
    return () => editor.setState((state) => (state.overlay === overlay ? { overlay: undefined } : state));
  }, [editor, report, displayedRow, isCalling]);
}
