import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { queryClient } from "../api/query-client.ts";
import { type Secret, secretsQuery } from "../api/settings.ts";
import { Button } from "../ui/button.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { formatTimestamp } from "../ui/format.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Input } from "../ui/input.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Code, Section } from "./section.tsx";

function buildSecretPath(name: string): string {
  return `/api/secrets/${encodeURIComponent(name)}`;
}

function SecretDialog({ secret, onClose }: { secret?: Secret; onClose(): void }): ReactElement {
  const [name, setName] = useState(secret?.name ?? "");
  const [value, setValue] = useState("");
  const [hosts, setHosts] = useState(secret?.hosts.join(", ") ?? "");

  async function saveSecret(): Promise<void> {
    // Secret values are write-only, so adding a secret must not silently overwrite an existing one. The list is
    // fetched here, because the cached one may be missing or stale.
    if (!secret && (await queryClient.fetchQuery(secretsQuery)).some((other) => other.name === name.trim())) {
      throw new Error(`A secret named "${name}" already exists. Choose another name, or replace it from the list.`);
    }
    await mutateAndInvalidate(secretsQuery.queryKey, "PUT", buildSecretPath(name.trim()), {
      value,
      hosts: hosts.split(/[\s,]+/).filter(Boolean),
    });
  }

  return (
    <FormDialog
      title={secret ? `Replace ${secret.name}` : "Add a secret"}
      action="Save secret"
      onSubmit={saveSecret}
      onClose={onClose}
    >
      {!secret && (
        <Field label="Name" hint="Letters, digits and underscores.">
          <Input required placeholder="CRM_TOKEN" value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
      )}
      <Field label="Value" hint="It is encrypted, and never shown again.">
        <Input
          required
          type="password"
          autoComplete="new-password"
          value={value}
          onChange={(event) => setValue(event.target.value)}
        />
      </Field>
      <Field label="Hosts" hint="It is sent to these hosts and no others. Separate them with commas.">
        <Input
          required
          placeholder="api.example.com, *.example.com"
          value={hosts}
          onChange={(event) => setHosts(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

export function Secrets(): ReactElement {
  const [editing, setEditing] = useState<{ secret?: Secret }>();
  const columns: Column<Secret>[] = [
    { title: "Use it as", cell: ({ name }) => <Code>{`{{ secrets.${name} }}`}</Code> },
    { title: "Sent only to", className: "whitespace-normal", cell: ({ hosts }) => hosts.join(", ") },
    { title: "Changed", className: "text-muted", cell: ({ updatedAt }) => formatTimestamp(updatedAt) },
    {
      title: "Actions",
      untitled: true,
      className: "w-0",
      cell: (secret) => (
        <div className="flex">
          <IconButton icon={Pencil} label={`Replace ${secret.name}`} onClick={() => setEditing({ secret })} />
          <DeleteButton
            name={secret.name}
            consequence="Requests that use it will fail."
            onDelete={() => mutateAndInvalidate(secretsQuery.queryKey, "DELETE", buildSecretPath(secret.name))}
          />
        </div>
      ),
    },
  ];
  return (
    <Section
      title="Secrets"
      description="Keys for the APIs that your workflows call. A secret works only inside a request, and never reaches a prompt, a log or an export."
      action={
        <Button icon={Plus} onClick={() => setEditing({})}>
          Add a secret
        </Button>
      }
    >
      <QueryBoundary query={useQuery(secretsQuery)}>
        {(secrets) =>
          secrets.length ? (
            <Table label="Secrets" columns={columns} rows={secrets} getRowKey={({ name }) => name} />
          ) : (
            <EmptyState icon={KeyRound} title="No secrets yet">
              Add one, then write <Code>{"{{ secrets.NAME }}"}</Code> in a request's header.
            </EmptyState>
          )
        }
      </QueryBoundary>
      {editing && <SecretDialog {...editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}
