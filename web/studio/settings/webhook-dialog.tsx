import { type ReactElement, useState } from "react";
import type { CreatedWebhook, Webhook } from "../../../worker/api/schemas/webhook.ts";
import { EVENT_TYPES, type EventType } from "../../../worker/store/webhook-events.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { webhooksQuery } from "../api/settings.ts";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Input } from "../ui/input.tsx";
import { Switch } from "../ui/switch.tsx";

const EVENT_LABELS: Record<EventType, string> = {
  "call.started": "A call starts",
  "call.ended": "A call ends",
  "run.blocked": "A run waits for approval",
  "run.ended": "A run ends",
};

interface WebhookDialogProps {
  webhook?: Webhook;
  onCreated(created: CreatedWebhook): void;
  onClose(): void;
}

export function WebhookDialog({ webhook, onCreated, onClose }: WebhookDialogProps): ReactElement {
  const [url, setUrl] = useState(webhook?.url ?? "");
  const [events, setEvents] = useState<EventType[]>(webhook?.events ?? ["call.ended"]);

  async function saveWebhook(): Promise<void> {
    if (webhook)
      await mutateAndInvalidate(webhooksQuery.queryKey, "PATCH", `/api/webhooks/${webhook.id}`, { url, events });
    else
      onCreated(
        await mutateAndInvalidate(webhooksQuery.queryKey, "POST", "/api/webhooks", { url, events, enabled: true }),
      );
  }

  return (
    <FormDialog
      title={webhook ? "Edit the webhook" : "Add a webhook"}
      action="Save webhook"
      onSubmit={saveWebhook}
      onClose={onClose}
    >
      <Field label="URL">
        <Input
          required
          type="url"
          placeholder="https://example.com/callsheet"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
      </Field>
      <fieldset className="grid gap-3 rounded-lg border p-3 pt-2">
        <legend className="px-1 text-xs font-medium text-muted">Send when</legend>
        {EVENT_TYPES.map((type) => (
          <Field key={type} inline label={EVENT_LABELS[type]} hint={type}>
            <Switch
              checked={events.includes(type)}
              onChange={(isChecked) =>
                setEvents(isChecked ? [...events, type] : events.filter((other) => other !== type))
              }
            />
          </Field>
        ))}
      </fieldset>
    </FormDialog>
  );
}
