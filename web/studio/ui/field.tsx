import { createContext, type ReactElement, type ReactNode, use, useId } from "react";
import { joinClasses } from "./classes.ts";

export interface FieldControl {
  id?: string;
  "aria-labelledby"?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

const FieldContext = createContext<FieldControl>({});

/** Returns the `id` and ARIA attributes that associate a control with its enclosing `Field`. */
export function useFieldControl(): FieldControl {
  return use(FieldContext);
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  /** Replaces `hint` when set. */
  error?: ReactNode;
  /** Renders the control next to the label, for example for a switch. */
  inline?: boolean;
  className?: string;
  /** Exactly one form control. */
  children: ReactNode;
}

export function Field({ label, hint, error, inline, className, children }: FieldProps): ReactElement {
  const id = useId();
  const note = error || hint;
  const control: FieldControl = {
    id,
    "aria-labelledby": `${id}-label`,
    "aria-describedby": note ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  };
  return (
    <div
      className={joinClasses(
        "grid content-start",
        inline ? "grid-cols-[1fr_auto] items-center gap-x-4 gap-y-0.5" : "grid-cols-1 gap-1.5",
        className,
      )}
    >
      <label id={`${id}-label`} htmlFor={id} className="text-sm font-medium">
        {label}
      </label>
      <FieldContext value={control}>{children}</FieldContext>
      {note && (
        <p id={`${id}-note`} className={joinClasses("text-xs", error ? "text-danger" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}
