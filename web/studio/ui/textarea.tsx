import type { ComponentProps, ReactElement } from "react";
import { use } from "react";
import { joinClasses } from "./classes.ts";
import { useFieldControl } from "./field.tsx";
import { ReadOnly } from "./read-only.ts";

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactElement {
  return (
    <textarea
      rows={3}
      readOnly={use(ReadOnly)}
      {...useFieldControl()}
      className={joinClasses("control field-sizing-content max-h-96 min-h-18 py-1.5", className)}
      {...rest}
    />
  );
}
