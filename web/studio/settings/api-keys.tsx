import { useQuery } from "@tanstack/react-query";
import { Plus, SquareTerminal } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ApiKey } from "../../../worker/api/schemas/account.ts";
import type { Scope } from "../../../worker/store/accounts/roles.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { keysQuery } from "../api/team.ts";
import { CheckList } from "../builder/fields/check-list.tsx";
import { Group } from "../builder/fields/group.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Input } from "../ui/input.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { OneTimeSecret } from "./one-time-secret.tsx";
import { Code, Section } from "./section.tsx";

const SCOPE_ITEMS: { name: Scope; description: string }[] = [
  { name: "read", description: "Read workflows, calls, runs and analytics" },
  { name: "run", description: "Start calls, runs and chats, and decide approvals" },
  { name: "edit", description: "Change, publish and delete workflows, numbers, calls and runs" },
  { name: "manage", description: "Secrets, webhooks and retention" },
];

const COLUMNS: Column<ApiKey>[] = [
  { title: "Name", className: "max-w-56 truncate font-medium", cell: ({ name }) => name },
  { title: "Key", cell: ({ hint }) => <Code>{`${hint}…`}</Code> },
  {
    title: "Scopes",
    className: "space-x-1",
    cell: ({ scopes }) => scopes.map((scope) => <Badge key={scope}>{scope}</Badge>),
  },
  { title: "Made by", className: "max-w-40 truncate", cell: ({ maker }) => maker.name },
  { title: "Last used", className: "text-muted", cell: ({ lastUsedOn }) => lastUsedOn ?? "Never" },
  {
    title: "Actions",
    untitled: true,
    className: "w-0",
    cell: ({ id, name }) => (
      <DeleteButton
        name={name}
        consequence="The key is revoked at once, and whatever uses it is refused."
        onDelete={() => mutateAndInvalidate(keysQuery.queryKey, "DELETE", `/api/keys/${id}`)}
      />
    ),
  },
];

function KeyDialog({ onCreated, onClose }: { onCreated(key: string): void; onClose(): void }): ReactElement {
  const [name, setName] = useState("");
  const [scopes, setScopes] = useState(["read"]);

  async function createKey(): Promise<void> {
    onCreated(
      (await mutateAndInvalidate<{ key: string }>(keysQuery.queryKey, "POST", "/api/keys", { name, scopes })).key,
    );
  }

  return (
    <FormDialog title="Create an API key" action="Create key" onSubmit={createKey} onClose={onClose}>
      <Field label="Name" hint="What will use it.">
        <Input required maxLength={100} value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Group label="Scopes">
        <CheckList items={SCOPE_ITEMS} value={scopes} onChange={setScopes} />
      </Group>
    </FormDialog>
  );
}

export function ApiKeys(): ReactElement {
  const [isCreating, setIsCreating] = useState(false);
  const [key, setKey] = useState<string>();
  return (
    <Section
      title="API keys"
      description="For your own programs. A key can do only what its scopes and its maker's role both allow."
      action={
        <Button icon={Plus} onClick={() => setIsCreating(true)}>
          Create a key
        </Button>
      }
    >
      <QueryBoundary query={useQuery(keysQuery)}>
        {(keys) =>
          keys.length ? (
            <Table label="API keys" columns={COLUMNS} rows={keys} getRowKey={({ id }) => id} />
          ) : (
            <EmptyState icon={SquareTerminal} title="No keys yet">
              Create one, then send it as <Code>Authorization: Bearer</Code>.
            </EmptyState>
          )
        }
      </QueryBoundary>
      {isCreating && <KeyDialog onCreated={setKey} onClose={() => setIsCreating(false)} />}
      {key && (
        <OneTimeSecret
          title="Copy the key now"
          description="It is not shown again. Send it in the header Authorization: Bearer."
          label="the key"
          text={key}
          onClose={() => setKey(undefined)}
        />
      )}
    </Section>
  );
}
