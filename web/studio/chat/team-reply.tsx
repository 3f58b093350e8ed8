import { Link } from "@tanstack/react-router";
import { Bot, CircleAlert, ListTree, Wrench } from "lucide-react";
import { createContext, Fragment, memo, type ReactElement, use } from "react";
import { isTerminal } from "../../../worker/agents/run/events.ts";
import { Disclosure } from "../call-log/disclosure.tsx";
import { Payload } from "../call-log/payload.tsx";
import { ApprovalCard } from "../runs/approval-card.tsx";
import type { NodeNameLookup } from "../runs/node-names.ts";
import { STATE_STYLES } from "../runs/state-badge.tsx";
import type { NodeRunView, ToolCallView, Turn } from "./transcript.ts";

export const NodeNameContext = createContext<NodeNameLookup>((id) => id);

function hasModelOutput({ rounds, streamed }: NodeRunView): boolean {
  return rounds.length > 0 || streamed !== "";
}

/** Renders a run's node runs, tool calls and approvals for authenticated team members. */
export const TeamReply = memo(function TeamReply({ turn }: { turn: Turn }): ReactElement {
  const { runId, steps, approvals, output } = turn;
  return (
    <>
      {[...steps.values()]
        .filter(({ isNested }) => !isNested)
        .map((step) =>
          hasModelOutput(step) ? <AgentBubble key={step.id} step={step} /> : <NodeLine key={step.id} step={step} />,
        )}
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} runId={runId} approval={approval} />
      ))}
      {output !== undefined && (
        <div className="rounded-2xl rounded-bl-sm bg-sunken px-3 py-2 text-xs wrap-anywhere">
          <Payload title="Result" value={output} />
        </div>
      )}
      {isTerminal(turn.status) && (
        <Link
          to="/runs/$runId"
          params={{ runId }}
          className="flex h-6 items-center gap-1.5 justify-self-start px-1 text-xs text-muted hover:text-ink"
        >
          <ListTree aria-hidden className="size-3" />
          Execution tree
        </Link>
      )}
    </>
  );
});

function AgentBubble({ step }: { step: NodeRunView }): ReactElement {
  const name = use(NodeNameContext)(step.nodeId);
  const renderText = (text: string): ReactElement | false =>
    text.trim() !== "" && <p className="px-2 whitespace-pre-wrap wrap-anywhere">{text}</p>;
  return (
    <article
      aria-label={name}
      className={`grid grid-cols-1 gap-1 px-1 py-2 ${step.isNested ? "mx-2 mb-1 rounded-xl border bg-surface" : "mr-4 rounded-2xl rounded-bl-sm bg-sunken"}`}
    >
      <p className="flex items-center gap-1.5 px-2 text-xs font-medium text-muted">
        <Bot aria-hidden className="size-3.5 shrink-0" />
        <span className="truncate">{name}</span>
        {step.state !== "completed" && step.state !== "blocked" && (
          <span className="ml-auto shrink-0 font-normal">{STATE_STYLES[step.state].label}</span>
        )}
      </p>
      {step.rounds.map(({ text, uses }, index) => (
        <Fragment key={index}>
          {renderText(text)}
          {uses.map((toolUse) => (
            <ToolLine key={toolUse.call} {...toolUse} />
          ))}
        </Fragment>
      ))}
      {renderText(step.streamed)}
      {step.error && <p className="px-2 text-xs text-danger wrap-anywhere">{step.error}</p>}
    </article>
  );
}

function Outcome({ ok }: { ok: boolean }): ReactElement {
  return <span className={ok ? "text-success" : "text-danger"}>{ok ? "Done" : "Failed"}</span>;
}

function ToolLine({ name, args, outcome, child }: ToolCallView): ReactElement {
  const getNodeName = use(NodeNameContext);
  return (
    <>
      <Disclosure
        icon={Wrench}
        summary={child && hasModelOutput(child) ? `Asked ${getNodeName(child.nodeId)}` : name}
        aside={outcome ? <Outcome ok={outcome.ok} /> : STATE_STYLES[child?.state ?? "in_progress"].label}
      >
        <Payload title="Arguments" value={args} />
        {outcome && <Payload title={outcome.ok ? "Result" : "What went wrong"} value={outcome.result} />}
      </Disclosure>
      {child && hasModelOutput(child) && <AgentBubble step={child} />}
    </>
  );
}

/** Renders a node run with no model output. Start, switch and merge nodes have no output and render nothing. */
function NodeLine({ step: { nodeId, output, error } }: { step: NodeRunView }): ReactElement | null {
  const name = use(NodeNameContext)(nodeId);
  if (output === undefined && error === undefined) return null;
  return (
    <Disclosure
      icon={error === undefined ? Wrench : CircleAlert}
      summary={name}
      aside={<Outcome ok={error === undefined} />}
    >
      <Payload title={error === undefined ? "Result" : "What went wrong"} value={error ?? output ?? null} />
    </Disclosure>
  );
}
