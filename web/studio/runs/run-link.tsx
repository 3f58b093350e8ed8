import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { formatTimestamp } from "../ui/format.ts";
import { ROW_LINK_CLASSES } from "../ui/table.tsx";

/** A link whose click target spans its table row. */
export function RunLink({ runId, at }: { runId: string; at: string }): ReactElement {
  return (
    <Link to="/runs/$runId" params={{ runId }} className={`font-medium ${ROW_LINK_CLASSES}`}>
      {formatTimestamp(at)}
    </Link>
  );
}
