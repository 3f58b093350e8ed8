import { useEffect, useRef, useState } from "react";
import type { JsonObject } from "../../../worker/graph/json.ts";
import type { CallEvent } from "../../../worker/voice/record.ts";
import { type CallClient, type CallHandlers, startCall } from "../../call-client/call-client.ts";
import type { CallView } from "../../call-client/call-view.ts";
import { requestJson } from "../api/client.ts";
import { startTextCall } from "./text-call.ts";

export type CallMode = "web" | "text";

export interface TestCall {
  call?: CallClient;
  mode?: CallMode;
  view?: CallView;
  events: CallEvent[];
  start(mode: CallMode, variables: JsonObject): CallClient;
  reset(): void;
}

/** Manages a test call's lifecycle. Hangs up on unmount, or when another call starts. */
export function useTestCall(workflowId: string, draft: boolean, beforeCall?: () => Promise<unknown>): TestCall {
  const [activeCall, setActiveCall] = useState<{ call: CallClient; mode: CallMode }>();
  const [view, setView] = useState<CallView>();
  const [events, setEvents] = useState<CallEvent[]>([]);
  const handlersRef = useRef<CallHandlers>(undefined);
  useEffect(() => activeCall?.call.hangUp, [activeCall]);

  function startTestCall(mode: CallMode, variables: JsonObject): CallClient {
    const handlers: CallHandlers = {
      onChange: (next) => handlersRef.current === handlers && setView(next),
      onEvent: (event) =>
        handlersRef.current === handlers &&
        setEvents((previousEvents) => [...previousEvents.slice(0, event.sequence), event]),
    };
    const createCall = async <Result>(): Promise<Result> => {
      await beforeCall?.();
      return requestJson("POST", `/api/workflows/${workflowId}/calls`, { channel: mode, draft, variables });
    };
    handlersRef.current = handlers;
    setEvents([]);
    const call =
      mode === "text"
        ? startTextCall(createCall, handlers)
        : startCall({ ...handlers, create: createCall, workletUrl: "/capture-worklet.js" });
    setActiveCall({ call, mode });
    return call;
  }

  function resetTestCall(): void {
    handlersRef.current = undefined;
    setActiveCall(undefined);
    setView(undefined);
    setEvents([]);
  }

  return { ...activeCall, view, events, start: startTestCall, reset: resetTestCall };
}
