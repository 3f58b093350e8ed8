import type { ReactElement } from "react";
import { type Difference, formatTurnName } from "../../../worker/voice/scenarios/result.ts";
import { useDraftNames } from "./use-draft-names.ts";

export function DifferenceText({
  difference,
  words: userText,
}: {
  difference: Difference;
  words?: string;
}): ReactElement {
  const { turn, kind, nodeId, message } = difference;
  const names = useDraftNames();
  // The message of a `path` difference already includes the node name.
  const locationParts = [
    formatTurnName(turn),
    kind !== "path" && nodeId && names.getNodeName(nodeId),
    userText && `“${userText}”`,
  ];
  return (
    <span className="block text-xs wrap-anywhere">
      <span className="block font-medium text-ink">{locationParts.filter(Boolean).join(" · ")}</span>
      <span className="text-muted">{message}</span>
    </span>
  );
}
