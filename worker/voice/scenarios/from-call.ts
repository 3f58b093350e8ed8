import type { JsonObject } from "../../graph/json.ts";
import { isSameValue } from "../../graph/value.ts";
import { filterEvents } from "../call/storage/call-log.ts";
import type { VoiceDocument } from "../document.ts";
import { compileFlow, describeNodeRequest, type Flow } from "../engine/flow.ts";
import { describeNode } from "../engine/nodes/registry.ts";
import { MASK } from "../engine/trace.ts";
import type { CallEvent, CallRecord } from "../record.ts";
import { UNSENT_FAILURE_REASONS } from "./mocks.ts";
import type { Mock, RecordedReply, Scenario, ScenarioStep, ScenarioTurn } from "./scenario.ts";
import { snapshotScenario } from "./snapshot.ts";

type ToolEvent = CallEvent & { type: "tool" };

const MAX_NAME_LENGTH = 60;

/** Converts a call into a scenario that passes on `document`, or returns the reason that it cannot be converted. */
export async function createScenarioFromCall(
  record: CallRecord,
  document: VoiceDocument,
): Promise<{ scenario: Scenario } | { refusal: string }> {
  const flow = compileFlow(document);
  const errorMessage = getIncompleteLogReason(record, flow);
  if (errorMessage) return { refusal: errorMessage };
  const [opening, ...turns] = buildSteps(record, flow);
  const { id, channel, from, to, events } = record;
  const [started] = filterEvents(events, "started");
  const { scenario, stop, ...snapshot } = await snapshotScenario(flow, {
    format: 1,
    name: buildScenarioName(record),
    ...(started?.inputs && { variables: started.inputs }),
    now: record.now ?? record.startedAt,
    call: { id, channel, ...(from && { from }), ...(to && { to }) },
    ...(started?.model === false && { model: false }),
    ...buildMocks(events, flow),
    opening,
    turns,
  });
  if (stop) return { refusal: `The replay stopped in turn ${stop.turn}, before the call ended. ${stop.message}` };
  const path = snapshot.turns.flatMap((turn) => turn.path);
  if (isSameValue(path, record.path)) return { scenario };
  return {
    refusal: "The replayed path differs from the recorded path. The log is incomplete if a call fails during a step.",
  };
}

function getIncompleteLogReason({ events, path }: CallRecord, flow: Flow): string | undefined {
  if (path.length === 0) return "It was never answered.";
  const containsMask = (values: JsonObject = {}): boolean => Object.values(values).includes(MASK);
  for (const event of events) {
    const isMasked =
      ("masked" in event && event.masked) || (event.type === "decided" && containsMask(event.decision.values));
    if (isMasked) return `Turn ${event.turn} contained a sensitive value, so its transcript was redacted.`;
    if (event.type === "started" && containsMask(event.inputs))
      return "An input variable was sensitive, so its value was redacted.";
    if (event.type !== "tool" || !isAwaitedRequest(event, flow)) continue;
    if (event.omitted || event.result === MASK || containsMask(event.args)) {
      return `The response of ${event.name} in turn ${event.turn} was omitted from the log because it was too large or sensitive.`;
    }
  }
  return undefined;
}

function isAwaitedRequest({ nodeId }: ToolEvent, flow: Flow): boolean {
  return describeNodeRequest(flow, nodeId)?.isAwaited ?? true;
}

/** Builds the opening step, followed by one step per turn. */
function buildSteps(record: CallRecord, flow: Flow): [ScenarioStep, ...ScenarioTurn[]] {
  const steps: [ScenarioTurn, ...ScenarioTurn[]] = [{}];
  const startedAt = Date.parse(record.startedAt);
  let minute = Math.floor(startedAt / 60_000);
  // The workflow clock has minute resolution, so `now` is recorded only when the minute changes.
  const getClockUpdate = ({ atMs }: CallEvent): { now?: string } => {
    const previousMinute = minute;
    minute = Math.floor((startedAt + atMs) / 60_000);
    return record.now || minute === previousMinute ? {} : { now: new Date(minute * 60_000).toISOString() };
  };
  let currentReply: RecordedReply | undefined;
  for (const event of record.events) {
    const step = steps.at(-1) as ScenarioTurn;
    const addReply = (reply: RecordedReply): RecordedReply => {
      step.replies = [...(step.replies ?? []), reply];
      return reply;
    };
    if (event.type === "caller") {
      const { text, keypad, early } = event;
      steps.push({ ...(keypad ? { digits: text } : { text }), ...(early && { early }), ...getClockUpdate(event) });
    } else if (event.type === "nudged") {
      steps.push({ event: event.cause, ...getClockUpdate(event) });
    } else if (event.type === "decided" && event.director !== "none") {
      const internal = event.scope === "conversation";
      step.answers = [
        ...(step.answers ?? []),
        { node: event.nodeId, ...event.decision, ...(internal && { internal }) },
      ];
    } else if (event.type === "agent") {
      currentReply = event.generated ? addReply({ node: event.nodeId, text: event.text }) : undefined;
    } else if (event.type === "tool" && !describeNodeRequest(flow, event.nodeId)) {
      const { nodeId, tool, name, args } = event;
      if (currentReply?.node !== nodeId) currentReply = addReply({ node: nodeId });
      const operation = flow.tools.get(tool ?? "")?.type === "mcp" ? { operation: name } : {};
      currentReply.calls = [...(currentReply.calls ?? []), ...(tool ? [{ tool, ...operation, args }] : [])];
    }
    if (["caller", "nudged", "routed", "decided"].includes(event.type)) currentReply = undefined;
  }
  return steps;
}

function buildMocks(events: CallEvent[], flow: Flow): Pick<Scenario, "tools" | "transfers"> {
  const sentRequests = filterEvents(events, "tool").filter(
    (event) => event.tool && isAwaitedRequest(event, flow) && !UNSENT_FAILURE_REASONS.includes(event.reason ?? ""),
  );
  const tools = [...Map.groupBy(sentRequests, ({ tool = "" }) => tool)].map(([name, toolEvents]) => [
    name,
    toolEvents.map(toMock),
  ]);
  const transferAttempts = filterEvents(events, "transfer").map(({ nodeId, ok, reason = "failed" }) => ({
    nodeId,
    result: ok ? "answered" : reason,
  }));
  const last = filterEvents(events, "entered", "transfer").at(-1);
  const lastNode = last?.type === "entered" ? flow.nodes.get(last.nodeId) : undefined;
  if (lastNode && describeNode(lastNode).mode === "handoff")
    transferAttempts.push({ nodeId: lastNode.id, result: "abandoned" });
  const byNode = [...Map.groupBy(transferAttempts, ({ nodeId }) => nodeId)];
  const transfers = byNode.map(([nodeId, attempts]) => [nodeId, attempts.map(({ result }) => result)]);
  return {
    ...(tools.length > 0 && { tools: Object.fromEntries(tools) }),
    ...(transfers.length > 0 && { transfers: Object.fromEntries(transfers) }),
  };
}

function toMock({ ok, result, status, reason }: ToolEvent): Mock {
  return { response: result, ...(status && { status }), ...(!ok && { error: reason }) };
}

function buildScenarioName({ transcript, outcome }: CallRecord): string {
  const characters = [...(transcript.find(({ role }) => role === "caller")?.text.trim() || "No words")];
  const opening =
    characters.length > MAX_NAME_LENGTH ? `${characters.slice(0, MAX_NAME_LENGTH).join("")}…` : characters.join("");
  return outcome ? `${opening} (${outcome.slice(0, MAX_NAME_LENGTH)})` : opening;
}
