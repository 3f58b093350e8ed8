import { type ReactElement, useState } from "react";
import type { Json } from "../../../worker/graph/json.ts";
import { Button } from "../ui/button.tsx";
import { joinClasses } from "../ui/classes.ts";
import { DetailSection } from "./disclosure.tsx";

const MAX_PREVIEW_LENGTH = 4000;

export function Payload({ title, value }: { title: string; value: Json }): ReactElement {
  const [isExpanded, setIsExpanded] = useState(false);
  const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
  const visibleText = isExpanded ? text : text.slice(0, MAX_PREVIEW_LENGTH);
  return (
    <DetailSection title={title}>
      <pre className={joinClasses("whitespace-pre-wrap text-muted", typeof value === "string" && "font-sans")}>
        {visibleText}
      </pre>
      {visibleText.length < text.length && (
        <Button size="sm" className="justify-self-start" onClick={() => setIsExpanded(true)}>
          Show all {text.length.toLocaleString()} characters
        </Button>
      )}
    </DetailSection>
  );
}
