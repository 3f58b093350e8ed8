import type { ReactElement } from "react";
import type { Integration } from "../../../worker/api/schemas/settings.ts";
import { Badge } from "../ui/badge.tsx";
import { Code } from "./section.tsx";

export function IntegrationStatus({ name, configured, missing }: Integration): ReactElement {
  return (
    <div className="grid content-start gap-1.5">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-medium">{name}</h3>
        <Badge dot tone={configured ? "success" : "neutral"}>
          {configured ? "Set" : "Not set"}
        </Badge>
      </div>
      <p className="flex flex-wrap items-center gap-1 text-xs text-muted">
        {missing.length > 0 ? "Needs" : "Its settings are in place."}
        {missing.map((variableName) => (
          <Code key={variableName}>{variableName}</Code>
        ))}
      </p>
    </div>
  );
}
