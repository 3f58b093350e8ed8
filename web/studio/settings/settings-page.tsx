import { Link, useSearch } from "@tanstack/react-router";
import { Archive, KeyRound, Phone, Plug, SquareTerminal, Users, Webhook } from "lucide-react";
import type { ReactElement } from "react";
import { useAccount } from "../api/session.ts";
import { Page } from "../ui/page.tsx";
import { ApiKeys } from "./api-keys.tsx";
import { Numbers } from "./numbers.tsx";
import { Providers } from "./providers.tsx";
import { Retention } from "./retention.tsx";
import { Secrets } from "./secrets.tsx";
import { Team } from "./team.tsx";
import { Webhooks } from "./webhooks.tsx";

const SECTIONS = [
  { id: "providers", label: "Providers", icon: Plug, component: Providers, permission: "read" },
  { id: "secrets", label: "Secrets", icon: KeyRound, component: Secrets, permission: "manage" },
  { id: "numbers", label: "Phone numbers", icon: Phone, component: Numbers, permission: "read" },
  { id: "webhooks", label: "Webhooks", icon: Webhook, component: Webhooks, permission: "manage" },
  { id: "retention", label: "Retention", icon: Archive, component: Retention, permission: "manage" },
  { id: "team", label: "Team", icon: Users, component: Team, permission: "team" },
  { id: "keys", label: "API keys", icon: SquareTerminal, component: ApiKeys, permission: "team" },
] as const;

export function SettingsPage(): ReactElement {
  const { section } = useSearch({ from: "/frame/settings" });
  const { permissions } = useAccount();
  const sections = SECTIONS.filter(({ permission }) => permissions.includes(permission));
  const activeSection = sections.find(({ id }) => id === section) ?? SECTIONS[0];
  return (
    <Page title="Settings" description="What this deployment is connected to, and what it keeps.">
      <nav aria-label="Settings" className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
        {sections.map(({ id, label, icon: Icon }) => (
          <Link
            key={id}
            to="/settings"
            search={{ section: id }}
            data-chosen={id === activeSection.id || undefined}
            className="flex h-10 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink data-chosen:border-accent data-chosen:text-ink"
          >
            <Icon aria-hidden className="size-3.5" />
            {label}
          </Link>
        ))}
      </nav>
      <div className="grid grid-cols-1 gap-8">
        <activeSection.component />
      </div>
    </Page>
  );
}
