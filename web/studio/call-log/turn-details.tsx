import { Route } from "lucide-react";
import type { ReactElement } from "react";
import type { CallEvent } from "../../../worker/voice/record.ts";
import { formatMs } from "../ui/format.ts";
import { DetailSection, Disclosure } from "./disclosure.tsx";
import type { NameResolver } from "./names.ts";
import { type EventOf, filterEvents } from "./replay-state.ts";
import { RoutingChecks, Values } from "./routing-checks.tsx";
import { TimingBar } from "./timing-bar.tsx";
import { EndpointingDetails, FalseInterruptions } from "./turn-detection.tsx";

const DECISION_SOURCE_LABELS = {
  none: "The Director had nothing to judge",
  rules: "The Director read it by rules, with no model",
  model: "The Director asked its model",
};

function Decision({ decided, names }: { decided: EventOf<"decided">; names: NameResolver }): ReactElement {
  const { values, edgeId, globalIds = [], confirmed } = decided.decision;
  const isEmptyDecision = !Object.keys(values).length && !edgeId && !globalIds.length && confirmed === undefined;
  return (
    <DetailSection title={DECISION_SOURCE_LABELS[decided.director]}>
      <Values values={values} />
      {edgeId && <p>Chose the edge to {names.getTargetName(edgeId) ?? edgeId}.</p>}
      {globalIds.length > 0 && <p>Matched {globalIds.map(names.getNodeName).join(", ")}.</p>}
      {confirmed !== undefined && <p>The caller {confirmed ? "confirmed" : "refused"} the read-back.</p>}
      {isEmptyDecision && decided.director !== "none" && (
        <p className="text-muted">It found no value and chose no edge.</p>
      )}
    </DetailSection>
  );
}

function summarizeTurn(events: CallEvent[], names: NameResolver): string | undefined {
  const enteredEvents = filterEvents(events, "entered");
  const [firstEvent] = enteredEvents;
  if (firstEvent) {
    const verb = { start: "Started at", edge: "Went to", global: "Interrupted by", return: "Returned to" }[
      firstEvent.via
    ];
    return `${verb} ${enteredEvents.map(({ nodeId }) => names.getNodeName(nodeId)).join(" → ")}`;
  }
  const routed = filterEvents(events, "routed").at(-1);
  const currentNodeId = (routed ?? filterEvents(events, "decided").at(-1))?.nodeId;
  const missingSuffix = routed?.missing.length ? `: needs ${routed.missing.join(", ")}` : "";
  return currentNodeId && `Stayed at ${names.getNodeName(currentNodeId)}${missingSuffix}`;
}

/** Renders a turn's transitions, routing decisions and latency breakdown. */
export function TurnDetails({ events, names }: { events: CallEvent[]; names: NameResolver }): ReactElement | null {
  const summary = summarizeTurn(events, names);
  if (!summary) return null;
  const timing = filterEvents(events, "timing").at(-1);
  const falseInterruptions = filterEvents(events, "false-interruption");
  const details = events.flatMap((event) => {
    if (event.type === "caller" && event.endpointing) {
      return <EndpointingDetails key={event.sequence} endpointing={event.endpointing} />;
    }
    if (event.type === "decided") return <Decision key={event.sequence} decided={event} names={names} />;
    if (event.type === "routed") return <RoutingChecks key={event.sequence} routed={event} names={names} />;
    return [];
  });
  if (!timing && details.length === 0 && falseInterruptions.length === 0) {
    return (
      <p className="flex gap-1.5 border border-transparent px-2 py-1.5 text-xs text-muted">
        <Route aria-hidden className="mt-px size-3.5 shrink-0" />
        {summary}
      </p>
    );
  }
  return (
    <Disclosure icon={Route} summary={summary} aside={timing && formatMs(timing.replyMs)}>
      {details}
      {timing && <TimingBar timing={timing} />}
      {falseInterruptions.length > 0 && <FalseInterruptions events={falseInterruptions} />}
    </Disclosure>
  );
}
