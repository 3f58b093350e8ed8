import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import { use } from "react";
import { joinClasses } from "./classes.ts";
import { ReadOnly } from "./read-only.ts";

const VARIANTS = {
  primary: "bg-accent-solid text-white shadow-card hover:brightness-110",
  secondary: "border border-line-strong bg-surface text-ink shadow-card hover:bg-sunken",
  ghost: "text-muted hover:bg-sunken hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent",
  danger: "bg-danger-solid text-white shadow-card hover:brightness-105",
};

const SIZES = { sm: "h-7 gap-1.5 px-2 text-xs", md: "h-8 gap-1.5 px-3 text-sm", lg: "h-10 gap-2 px-4 text-sm" };

export type ButtonVariant = keyof typeof VARIANTS;

/** Returns a button's class names. Also used to style links as buttons. */
export function getButtonClasses(variant: ButtonVariant = "secondary", size: string = SIZES.md): string {
  return joinClasses(
    "inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap disabled:opacity-50",
    VARIANTS[variant],
    size,
  );
}

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: ButtonVariant;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
  /** Shows a spinner and disables the button. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactElement | null {
  const { variant, size = "md", icon, busy, disabled, className, children, ...rest } = props;
  if (use(ReadOnly)) return null;
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={joinClasses(getButtonClasses(variant, SIZES[size]), className)}
      {...rest}
    >
      {Icon && <Icon aria-hidden className={joinClasses("size-3.5 shrink-0", busy && "animate-spin")} />}
      {children}
    </button>
  );
}
