import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactElement, type ReactNode, useRef } from "react";
import { getButtonClasses } from "./button.tsx";
import { joinClasses } from "./classes.ts";

const WIDTHS = { sm: "max-w-md", md: "max-w-xl", lg: "max-w-3xl", xl: "max-w-5xl" };

interface DialogProps {
  open?: boolean;
  /** If omitted, the dialog cannot be dismissed. */
  onClose?(): void;
  title: string;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  /** Uses an opaque backdrop. */
  opaque?: boolean;
  footer?: ReactNode;
  /** Submit handler. If set, the dialog is a form, and Enter activates the footer's `type="submit"` button. */
  onSubmit?(): void;
  children?: ReactNode;
}

export function Dialog(props: DialogProps): ReactElement {
  const { open = true, onClose, title, description, size = "md", opaque, footer, onSubmit, children } = props;
  const Body = onSubmit ? "form" : "div";
  // Radix restores focus only to its own `Trigger` component.
  const previousFocusRef = useRef<Element>(null);
  return (
    <Radix.Root open={open} onOpenChange={() => onClose?.()}>
      <Radix.Portal>
        <Radix.Overlay
          className={joinClasses(
            "fixed inset-0 z-50 grid place-items-center p-4",
            opaque ? "bg-ground" : "bg-black/45",
          )}
        >
          <Radix.Content
            onOpenAutoFocus={() => {
              previousFocusRef.current = document.activeElement;
            }}
            onCloseAutoFocus={() => (previousFocusRef.current as HTMLElement | null)?.focus()}
            // Ignores outside clicks on a form dialog, so that input is not lost.
            onInteractOutside={(event) => onSubmit && event.preventDefault()}
            {...(description ? {} : { "aria-describedby": undefined })}
            className={joinClasses("floating relative w-full min-w-0 outline-none", WIDTHS[size])}
          >
            <Body
              className="flex max-h-[88dvh] flex-col"
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                onSubmit?.();
              }}
            >
              <div className="grid gap-1 px-5 pt-4 pr-12 pb-3 wrap-anywhere">
                <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
                {description && <Radix.Description className="text-muted">{description}</Radix.Description>}
              </div>
              {children && <div className="min-h-0 overflow-y-auto px-5 pt-1 pb-5">{children}</div>}
              {footer && <div className="flex items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
            </Body>
            {onClose && (
              <Radix.Close
                aria-label="Close"
                className={getButtonClasses("ghost", "absolute top-3.5 right-3.5 size-7")}
              >
                <X aria-hidden className="size-4" />
              </Radix.Close>
            )}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
