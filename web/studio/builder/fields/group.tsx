import { type ReactElement, type ReactNode, useId } from "react";

interface GroupProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** Rendered at the end of the label row. */
  action?: ReactNode;
  children: ReactNode;
}

/** A labeled fieldset, like `Field`, for several controls that each have an accessible name. */
export function Group({ label, hint, error, action, children }: GroupProps): ReactElement {
  const id = useId();
  return (
    <fieldset aria-labelledby={id} className="grid min-w-0 grid-cols-1 gap-1.5">
      <div className="flex items-center justify-between gap-2">
        <span id={id} className="font-medium">
          {label}
        </span>
        {action}
      </div>
      {children}
      {(error || hint) && <p className={error ? "text-xs text-danger" : "text-xs text-muted"}>{error || hint}</p>}
    </fieldset>
  );
}
