import { Link, Outlet } from "@tanstack/react-router";
import { BookOpen, ChartColumn, ListTree, LogOut, Monitor, Moon, Phone, Settings, Sun, Workflow } from "lucide-react";
import type { ReactElement } from "react";
import { AccountRow } from "../account/account-row.tsx";
import { signOut } from "../api/session.ts";
import { useTheme } from "../theme.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { toast } from "../ui/toast.tsx";

const PAGES = [
  { to: "/", label: "Workflows", icon: Workflow },
  { to: "/calls", label: "Calls", icon: Phone },
  { to: "/runs", label: "Runs", icon: ListTree },
  { to: "/analytics", label: "Analytics", icon: ChartColumn },
  { to: "/settings", label: "Settings", icon: Settings },
] as const;

const THEMES = [
  { value: "system", label: "System theme", icon: Monitor },
  { value: "light", label: "Light theme", icon: Sun },
  { value: "dark", label: "Dark theme", icon: Moon },
] as const;

const LINK_CLASSES =
  "flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-sunken hover:text-ink";

/** The sidebar layout for every page except the builder, which is full-window. */
export function AppLayout(): ReactElement {
  const { theme } = useTheme();
  return (
    <div className="flex h-dvh max-md:flex-col">
      <nav aria-label="Main" className="flex shrink-0 gap-0.5 overflow-x-auto p-3 md:w-52 md:flex-col">
        <p className="mb-3 flex items-center gap-2 px-2 py-1.5 text-[15px] font-semibold tracking-tight max-md:hidden">
          <img src="/logo.svg" alt="" className="size-6" />
          Callsheet
        </p>
        {PAGES.map(({ to, label, icon: Icon }) => (
          <Link
            key={to}
            to={to}
            activeOptions={{ includeSearch: false }}
            className={`${LINK_CLASSES} aria-[current=page]:bg-line/70 aria-[current=page]:text-ink`}
          >
            <Icon aria-hidden className="size-4" />
            {label}
          </Link>
        ))}
        <a
          href="/api/openapi.json"
          target="_blank"
          rel="noreferrer"
          className={`${LINK_CLASSES} mt-auto max-md:hidden`}
        >
          <BookOpen aria-hidden className="size-4" />
          OpenAPI file
        </a>
        <AccountRow />
        <div className="flex items-center gap-0.5 px-1 md:mt-1">
          {THEMES.map(({ value, ...buttonProps }) => (
            <IconButton
              key={value}
              {...buttonProps}
              size="sm"
              aria-pressed={theme === value}
              onClick={() => useTheme.setState({ theme: value })}
            />
          ))}
          <IconButton
            icon={LogOut}
            label="Sign out"
            size="sm"
            className="ml-auto"
            onClick={() => signOut().catch(toast.error)}
          />
        </div>
      </nav>
      <main className="relative min-h-0 min-w-0 flex-1 overflow-y-auto bg-surface shadow-card md:my-2 md:mr-2 md:rounded-xl md:border">
        <Outlet />
      </main>
    </div>
  );
}
