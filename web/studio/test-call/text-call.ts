import type { CallerInput } from "../../../worker/voice/history.ts";
import type { CallRecord, TurnResponse } from "../../../worker/voice/record.ts";
import type { CallClient, CallHandlers } from "../../call-client/call-client.ts";
import { type CallView, INITIAL_CALL_VIEW } from "../../call-client/call-view.ts";
import { requestJson } from "../api/client.ts";

/** Starts a call on the text channel, which has no speech cost and no idle reminders. */
export function startTextCall(
  createCall: () => Promise<TurnResponse>,
  { onChange, onEvent }: CallHandlers,
): CallClient {
  let view = INITIAL_CALL_VIEW;
  let emittedEventCount = 0;
  let queue = Promise.resolve();

  function updateView(patch: Partial<CallView>): void {
    view = { ...view, ...patch };
    onChange(view);
  }

  async function syncEvents(): Promise<void> {
    const { events, status } = await requestJson<CallRecord>("GET", `/api/calls/${view.callId}`);
    for (const event of events.slice(emittedEventCount)) onEvent?.(event);
    emittedEventCount = events.length;
    updateView({ status, captions: [] });
  }

  function enqueueTask(task: () => Promise<unknown>): void {
    queue = queue.then(async () => {
      if (view.status === "ended") return;
      updateView({ error: undefined });
      const handleError = (error: Error): void =>
        updateView({ error: error.message, status: view.callId ? "live" : "ended" });
      await task().catch(handleError);
      if (view.callId) await syncEvents().catch(handleError);
    });
  }

  function submitTurn(input: CallerInput, text: string): void {
    enqueueTask(() => {
      updateView({ captions: [{ type: "caption", id: "typed", role: "caller", text }] });
      return requestJson("POST", `/api/calls/${view.callId}/turns`, input);
    });
  }

  onChange(view);
  enqueueTask(async () => updateView({ callId: (await createCall()).callId }));
  return {
    sendText: (text) => submitTurn({ text }, text),
    sendDigits: (digits) => submitTurn({ digits }, digits),
    mute: (muted) => updateView({ muted }),
    hangUp: () => enqueueTask(() => requestJson("POST", `/api/calls/${view.callId}/hangup`)),
  };
}
