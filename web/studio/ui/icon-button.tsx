import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import { use } from "react";
import { type ButtonVariant, getButtonClasses } from "./button.tsx";
import { joinClasses } from "./classes.ts";
import { ReadOnly } from "./read-only.ts";
import { Tooltip } from "./tooltip.tsx";

export interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  /** The accessible name, and the tooltip. */
  label: string;
  shortcut?: string;
  variant?: ButtonVariant;
  size?: "sm" | "md";
}

export function IconButton(props: IconButtonProps): ReactElement | null {
  const { icon: Icon, label, shortcut, variant = "ghost", size = "md", className, ...rest } = props;
  if (use(ReadOnly)) return null;
  return (
    <Tooltip content={shortcut ? `${label} (${shortcut})` : label}>
      <button
        type="button"
        aria-label={label}
        className={joinClasses(getButtonClasses(variant, size === "sm" ? "size-7" : "size-8"), className)}
        {...rest}
      >
        <Icon aria-hidden className={size === "sm" ? "size-3.5" : "size-4"} />
      </button>
    </Tooltip>
  );
}
