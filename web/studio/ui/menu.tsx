import type { LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { joinClasses } from "./classes.ts";

interface MenuProps {
  /** A `Button` or an `IconButton`. */
  trigger: ReactElement;
  align?: "start" | "center" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children }: MenuProps): ReactElement {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-(--radix-dropdown-menu-content-available-height) min-w-44 overflow-y-auto p-1 outline-none"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, shortcut, danger, children, ...rest }: MenuItemProps): ReactElement {
  return (
    <Radix.Item {...rest} className={joinClasses("menu-item", danger && "text-danger")}>
      {Icon && <Icon aria-hidden className={joinClasses("size-3.5 shrink-0", !danger && "text-muted")} />}
      <span className="flex-1">{children}</span>
      {shortcut && <kbd className="pl-4 font-sans text-xs text-muted">{shortcut}</kbd>}
    </Radix.Item>
  );
}

export function MenuSeparator(): ReactElement {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
