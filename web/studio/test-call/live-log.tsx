import type { ReactElement } from "react";
import type { CallEvent } from "../../../worker/voice/record.ts";
import type { Caption } from "../../call-client/call-view.ts";
import { Bubble } from "../call-log/bubble.tsx";
import type { NameResolver } from "../call-log/names.ts";
import { filterEvents, getTranscriptEvents } from "../call-log/replay-state.ts";
import { Timeline } from "../call-log/timeline.tsx";
import { AutoScrollLog } from "../ui/auto-scroll-log.tsx";
import type { TestCall } from "./use-test-call.ts";

/** Returns the captions that are not in the log yet: a turn is logged when it commits, and a line when it has played. */
function getPendingCaptions(captions: Caption[], events: CallEvent[]): Caption[] {
  const userCaptions = captions.filter(({ role, text }) => role === "caller" && text);
  const userTurns = userCaptions.slice(filterEvents(events, "caller").length);
  const caption = captions.at(-1);
  const line = getTranscriptEvents(events).at(-1);
  const isLogged = line?.type === "agent" && (line.masked || line.text === caption?.text);
  return caption?.role === "agent" && caption.text && !isLogged ? [...userTurns, caption] : userTurns;
}

export function LiveLog({
  test: { events, view, mode },
  names,
}: {
  test: TestCall;
  names: NameResolver;
}): ReactElement {
  const captions = view?.captions ?? [];
  return (
    <AutoScrollLog label="Conversation" turn={events.at(-1)?.turn}>
      <Timeline events={events} names={names} />
      {(mode === "text" ? captions : getPendingCaptions(captions, events)).map(({ id, role, text }) => (
        <Bubble key={id} speaker={role} text={text} />
      ))}
    </AutoScrollLog>
  );
}
