import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { AudioLines, FlaskConical, RotateCcw, SquareArrowOutUpRight, X } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import type { CallRecord } from "../../../worker/voice/record.ts";
import { BROWSER_SPEECH_NOTICE } from "../../call-client/call-view.ts";
import { createCallQuery } from "../api/calls.ts";
import { createWorkflowQuery } from "../api/workflows.ts";
import { CallState } from "../call-log/call-state.tsx";
import { createNameResolver, describeExecutedVersion } from "../call-log/names.ts";
import { buildCallOverlay, computeReplayState } from "../call-log/replay-state.ts";
import type { Overlay } from "../canvas/overlay.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, getButtonClasses } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Tooltip } from "../ui/tooltip.tsx";
import { CallControls } from "./call-controls.tsx";
import { InputVariables, parseInputValues, type RawInputs } from "./input-variables.tsx";
import { LiveLog } from "./live-log.tsx";
import { useTestCall } from "./use-test-call.ts";

const TARGET_DESCRIPTIONS = {
  version: {
    tone: "success",
    title: "Call the published version",
    text: "This is what callers get now. Edits since you published are not in it; Try draft has those.",
  },
  draft: {
    tone: "accent",
    title: "Try the draft",
    text: "This runs the canvas as it is now. Callers do not get it until you publish.",
  },
  behavior: {
    tone: "warning",
    title: "Call the Behavior prompt",
    text: "The workflow is not enabled, so callers get the plain Behavior prompt. Publish it to give them the canvas.",
  },
} as const;

interface TestCallPanelProps {
  workflowId: string;
  /** The document that the call executes. */
  document: VoiceDocument;
  draft: boolean;
  /** Awaited before each call, so that the server has the latest draft. */
  beforeCall?(): Promise<unknown>;
  /** Renders the actions for an ended call. */
  afterCall?(callId: string): ReactElement;
  /** Starts a draft call. Offered when the call would run the Behavior prompt. */
  onTryDraft?(): void;
  onOverlay(overlay: Overlay | undefined): void;
  onClose(): void;
}

/** Returns the version from the call record or, if there is none yet, the version that the next call will run. */
function useCallTarget(
  workflowId: string,
  draft: boolean,
  callId: string | undefined,
): Pick<CallRecord, "ran" | "version"> | undefined {
  const workflow = useQuery(createWorkflowQuery(workflowId)).data;
  const record = useQuery({ ...createCallQuery(callId ?? ""), enabled: Boolean(callId) }).data;
  if (record) return record;
  if (draft) return { ran: "draft", version: null };
  return workflow && { ran: workflow.enabled ? "version" : "behavior", version: workflow.publishedVersion };
}

export function TestCallPanel(props: TestCallPanelProps): ReactElement {
  const { workflowId, document, draft, beforeCall, afterCall, onTryDraft, onOverlay, onClose } = props;
  const testCall = useTestCall(workflowId, draft, beforeCall);
  const { view, events } = testCall;
  const callTarget = useCallTarget(workflowId, draft, view?.callId);
  const [rawInputs, setRawInputs] = useState<RawInputs>({});
  const names = useMemo(() => createNameResolver(document), [document]);
  const inputs = document.variables?.filter(({ input }) => input) ?? [];

  const setOverlay = useEffectEvent(onOverlay);
  useEffect(() => setOverlay(events.length ? buildCallOverlay(events) : undefined), [events]);
  useEffect(() => () => setOverlay(undefined), []);

  const targetDescription = callTarget && TARGET_DESCRIPTIONS[callTarget.ran];
  const tryDraftButton = onTryDraft && callTarget?.ran === "behavior" && (
    <Button icon={FlaskConical} onClick={onTryDraft}>
      Call the draft instead
    </Button>
  );
  const isLive = view && view.status !== "ended";
  return (
    <section aria-label="Test call" className="flex size-full min-h-0 flex-col bg-surface">
      <div className="flex h-10.25 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="font-semibold">Test call</h2>
        {callTarget && <Badge tone={targetDescription?.tone}>{describeExecutedVersion(callTarget)}</Badge>}
        <div className="ml-auto flex">
          {view?.callId && !isLive && (
            <Tooltip content="Open this call's record">
              <Link
                to="/calls/$callId"
                params={{ callId: view.callId }}
                aria-label="Open this call's record"
                className={getButtonClasses("ghost", "size-7")}
              >
                <SquareArrowOutUpRight aria-hidden className="size-3.5" />
              </Link>
            </Tooltip>
          )}
          {view && <IconButton size="sm" icon={RotateCcw} label="Start over" onClick={testCall.reset} />}
          <IconButton size="sm" icon={X} label="Close the test call" onClick={onClose} />
        </div>
      </div>
      {view?.callId || isLive ? (
        <>
          <CallState progress={computeReplayState(events)} document={document} names={names} />
          <LiveLog test={testCall} names={names} />
        </>
      ) : (
        <div className="grid min-h-0 flex-1 grid-cols-1 content-center-safe overflow-y-auto px-3 pb-3">
          {targetDescription && (
            <EmptyState icon={AudioLines} title={targetDescription.title} action={tryDraftButton}>
              {targetDescription.text}
            </EmptyState>
          )}
          {inputs.length > 0 && <InputVariables inputs={inputs} rawInputs={rawInputs} onChange={setRawInputs} />}
        </div>
      )}
      <div className="grid shrink-0 gap-2 px-3 pb-3 text-xs empty:hidden">
        {view?.callId && callTarget?.ran === "behavior" && (
          <Notice tone="info">{TARGET_DESCRIPTIONS.behavior.text}</Notice>
        )}
        {isLive && view.browserSpeech && (
          <Notice tone="neutral">
            {BROWSER_SPEECH_NOTICE} Set a speech provider's key, such as OPENAI_API_KEY, for the voice that callers
            hear.
          </Notice>
        )}
        {isLive && view.audioInputError && <Notice tone="warning">{view.audioInputError}</Notice>}
        {view?.callId && !isLive && callTarget?.ran !== "behavior" && afterCall?.(view.callId)}
        {view?.error && <Notice tone="danger">{view.error}</Notice>}
      </div>
      <CallControls test={testCall} onStart={(mode) => testCall.start(mode, parseInputValues(inputs, rawInputs))} />
    </section>
  );
}
