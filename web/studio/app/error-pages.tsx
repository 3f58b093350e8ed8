import { Link } from "@tanstack/react-router";
import { CircleAlert, Compass } from "lucide-react";
import type { ReactElement } from "react";
import { Button, getButtonClasses } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";

export function NotFoundPage(): ReactElement {
  const homeLink = (
    <Link to="/" className={getButtonClasses("primary")}>
      Go to Workflows
    </Link>
  );
  return (
    <EmptyState icon={Compass} title="There is no such page" action={homeLink}>
      The address may be mistyped.
    </EmptyState>
  );
}

export function ErrorPage({ error }: { error: unknown }): ReactElement {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      {String(error)}. Reloading fetches the newest studio and keeps what was saved.
    </EmptyState>
  );
}
