import { Check as CheckIcon, Minus, Pause } from "lucide-react";
import type { ReactElement } from "react";
import type { JsonObject } from "../../../worker/graph/json.ts";
import type { RoutingCheck } from "../../../worker/voice/engine/trace.ts";
import { joinClasses } from "../ui/classes.ts";
import { formatValue } from "../ui/format.ts";
import { DetailSection } from "./disclosure.tsx";
import type { NameResolver } from "./names.ts";
import type { EventOf } from "./replay-state.ts";

const CHECK_LABELS = { equation: "Equation", prompt: "Prompt edge", global: "Global", else: "Else", error: "On error" };

const RESULT_STYLES = {
  taken: { icon: CheckIcon, color: "text-success", label: "taken" },
  false: { icon: Minus, color: "text-muted", label: "no match" },
  held: { icon: Pause, color: "text-warning", label: "held back" },
  cooling: { icon: Pause, color: "text-warning", label: "cooling down" },
  uninterruptible: { icon: Pause, color: "text-warning", label: "cannot interrupt here" },
};

export function Values({ values }: { values: JsonObject }): ReactElement {
  return (
    <>
      {Object.entries(values).map(([path, value]) => (
        <p key={path} className="line-clamp-3 font-mono text-muted">
          {path} = <span className="text-ink">{formatValue(value)}</span>
        </p>
      ))}
    </>
  );
}

function CheckRow({ check, names }: { check: RoutingCheck; names: NameResolver }): ReactElement {
  const { icon: Icon, color, label } = RESULT_STYLES[check.result];
  const target = check.globalId ? names.getNodeName(check.globalId) : names.getTargetName(check.edgeId);
  return (
    <div className="grid grid-cols-[auto_1fr_auto] gap-x-1.5">
      <Icon aria-hidden className={joinClasses("mt-px size-3.5", color)} />
      <div className="grid gap-0.5">
        <p>
          {CHECK_LABELS[check.kind]}
          {target && ` → ${target}`}
        </p>
        {check.condition && <p className={joinClasses("text-muted", check.values && "font-mono")}>{check.condition}</p>}
        {check.values && <Values values={check.values} />}
      </div>
      <span className={color}>{label}</span>
    </div>
  );
}

export function RoutingChecks({ routed, names }: { routed: EventOf<"routed">; names: NameResolver }): ReactElement {
  return (
    <DetailSection title={`Tried at ${names.getNodeName(routed.nodeId)}`}>
      {routed.checks.map((check) => (
        <CheckRow key={`${check.kind} ${check.edgeId ?? check.globalId}`} check={check} names={names} />
      ))}
      {routed.missing.length > 0 && <p className="text-warning">Still needs {routed.missing.join(", ")}.</p>}
      {routed.stayed && <p className="text-muted">No edge applied, so the call stayed here.</p>}
    </DetailSection>
  );
}
