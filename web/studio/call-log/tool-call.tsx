import { Webhook } from "lucide-react";
import type { ReactElement } from "react";
import { formatMs } from "../ui/format.ts";
import { Disclosure } from "./disclosure.tsx";
import { Payload } from "./payload.tsx";
import type { EventOf } from "./replay-state.ts";

export function ToolCall({ call }: { call: EventOf<"tool"> }): ReactElement {
  const result = call.ok ? (call.status ?? "done") : `failed (${call.status ?? call.reason})`;
  const summary = (
    <>
      {call.name} · <span className={call.ok ? "text-success" : "text-danger"}>{result}</span>
    </>
  );
  return (
    <Disclosure icon={Webhook} summary={summary} aside={formatMs(call.durationMs)}>
      {Object.keys(call.args).length > 0 && <Payload title="Arguments" value={call.args} />}
      <Payload title={call.ok ? "Response" : "What went wrong"} value={call.result} />
    </Disclosure>
  );
}
