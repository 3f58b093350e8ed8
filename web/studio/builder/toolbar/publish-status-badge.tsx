import type { ReactElement } from "react";
import { Badge } from "../../ui/badge.tsx";
import { useEditorState } from "../state/context.ts";

export function PublishStatusBadge(): ReactElement {
  const { publishedVersion: version, enabled, draftDiffers } = useEditorState((state) => state.workflow);
  if (!version) return <Badge dot>Not published</Badge>;
  if (draftDiffers)
    return (
      <Badge dot tone="warning">
        Draft differs from v{version}
      </Badge>
    );
  return (
    <Badge dot tone={enabled ? "success" : "neutral"}>
      {enabled ? `Live: v${version}` : `Disabled: v${version}`}
    </Badge>
  );
}
