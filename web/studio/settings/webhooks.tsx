import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Webhook as WebhookIcon } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { CreatedWebhook, Webhook } from "../../../worker/api/schemas/webhook.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { webhooksQuery } from "../api/settings.ts";
import { Button } from "../ui/button.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Switch } from "../ui/switch.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { DeliveryLog } from "./delivery-log.tsx";
import { Section } from "./section.tsx";
import { WebhookDialog } from "./webhook-dialog.tsx";

function SigningSecret({ created, onDone }: { created: CreatedWebhook; onDone(): void }): ReactElement {
  return (
    <Notice
      tone="success"
      title="Copy the signing secret now"
      action={
        <Button size="sm" onClick={onDone}>
          Done
        </Button>
      }
    >
      <p className="mb-2">It is shown only this once. Any Standard Webhooks library checks a delivery with it.</p>
      <CopyField label="the signing secret" text={created.secret} />
    </Notice>
  );
}

export function Webhooks(): ReactElement {
  const [editing, setEditing] = useState<{ webhook?: Webhook }>();
  const [inspected, setInspected] = useState<Webhook>();
  const [created, setCreated] = useState<CreatedWebhook>();
  const toggleMutation = useMutation({
    mutationFn: ({ id, enabled }: Webhook) =>
      mutateAndInvalidate(webhooksQuery.queryKey, "PATCH", `/api/webhooks/${id}`, { enabled: !enabled }),
  });
  const columns: Column<Webhook>[] = [
    {
      title: "On",
      className: "w-0",
      cell: (webhook) => (
        <Switch
          aria-label={`Send to ${webhook.url}`}
          checked={webhook.enabled}
          onChange={() => toggleMutation.mutate(webhook)}
        />
      ),
    },
    { title: "URL", className: "w-1/2 max-w-0 truncate", cell: ({ url }) => url },
    { title: "Events", className: "whitespace-normal text-muted", cell: ({ events }) => events.join(", ") },
    {
      title: "Actions",
      untitled: true,
      className: "w-0",
      cell: (webhook) => (
        <div className="flex items-center">
          <Button size="sm" className="mr-2" onClick={() => setInspected(webhook)}>
            Deliveries
          </Button>
          <IconButton icon={Pencil} label="Edit this webhook" onClick={() => setEditing({ webhook })} />
          <DeleteButton
            name="this webhook"
            consequence={`Nothing more is sent to ${webhook.url}, and its delivery log is removed.`}
            onDelete={() => mutateAndInvalidate(webhooksQuery.queryKey, "DELETE", `/api/webhooks/${webhook.id}`)}
          />
        </div>
      ),
    },
  ];
  return (
    <Section
      title="Webhooks"
      description="Tell your own systems about calls and runs. Each delivery is signed, and tried again if it fails."
      action={
        <Button icon={Plus} onClick={() => setEditing({})}>
          Add a webhook
        </Button>
      }
    >
      {created && <SigningSecret created={created} onDone={() => setCreated(undefined)} />}
      <QueryBoundary query={useQuery(webhooksQuery)}>
        {(webhooks) =>
          webhooks.length ? (
            <Table label="Webhooks" columns={columns} rows={webhooks} getRowKey={({ id }) => id} />
          ) : (
            <EmptyState icon={WebhookIcon} title="No webhooks yet">
              Add one to send each finished call to your CRM or your own server.
            </EmptyState>
          )
        }
      </QueryBoundary>
      {editing && <WebhookDialog {...editing} onCreated={setCreated} onClose={() => setEditing(undefined)} />}
      {inspected && <DeliveryLog webhook={inspected} onClose={() => setInspected(undefined)} />}
    </Section>
  );
}
