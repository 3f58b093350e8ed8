import type { ComponentProps, ReactElement } from "react";
import { use } from "react";
import { joinClasses } from "./classes.ts";
import { useFieldControl } from "./field.tsx";
import { ReadOnly } from "./read-only.ts";

export function Input({ className, ...rest }: ComponentProps<"input">): ReactElement {
  return (
    <input
      autoComplete="off"
      readOnly={use(ReadOnly)}
      {...useFieldControl()}
      className={joinClasses("control h-8", className)}
      {...rest}
    />
  );
}
