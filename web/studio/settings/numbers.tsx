import { useQuery } from "@tanstack/react-query";
import { Pencil, Phone, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { PhoneNumber } from "../../../worker/api/schemas/number.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { buildNumberPath, numbersQuery, settingsQuery } from "../api/settings.ts";
import { Button } from "../ui/button.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { IntegrationStatus } from "./integration-status.tsx";
import { NumberDialog } from "./number-dialog.tsx";
import { Code, Section } from "./section.tsx";

function Carriers(): ReactElement {
  return (
    <Section
      title="Carriers"
      description="A carrier's keys are set like a provider's. Without them, its calls are refused."
    >
      <QueryBoundary query={useQuery(settingsQuery)}>
        {({ carriers, publicUrl }) => (
          <>
            <ul className="grid gap-3 lg:grid-cols-2">
              {carriers.map((carrier) => (
                <li key={carrier.id} className="card p-4">
                  <IntegrationStatus {...carrier} />
                </li>
              ))}
            </ul>
            {!publicUrl.startsWith("https:") && (
              <Notice tone="warning" title={`A carrier cannot reach ${publicUrl}`}>
                Deploy Callsheet, or open a tunnel to it and set <Code>CALLSHEET_PUBLIC_URL</Code> to the tunnel's
                address.
              </Notice>
            )}
          </>
        )}
      </QueryBoundary>
    </Section>
  );
}

export function Numbers(): ReactElement {
  const [editing, setEditing] = useState<{ phoneNumber?: PhoneNumber }>();
  const columns: Column<PhoneNumber>[] = [
    {
      title: "Number",
      cell: ({ number, carrier, label }) => (
        <div className="grid">
          <span className="font-medium tabular-nums">{number}</span>
          <span className="max-w-48 truncate text-xs text-muted first-letter:uppercase">
            {[carrier, label].filter(Boolean).join(" · ")}
          </span>
        </div>
      ),
    },
    { title: "Answered by", className: "max-w-56 truncate", cell: ({ workflowName }) => workflowName },
    {
      title: "Paste at the carrier as the voice webhook (POST)",
      cell: ({ number, webhookUrl }) => <CopyField label={`the URL for ${number}`} text={webhookUrl} />,
    },
    {
      title: "Actions",
      untitled: true,
      className: "w-0",
      cell: (phoneNumber) => (
        <PermissionGate to="edit">
          <div className="flex">
            <IconButton
              icon={Pencil}
              label={`Edit ${phoneNumber.number}`}
              onClick={() => setEditing({ phoneNumber })}
            />
            <DeleteButton
              name={phoneNumber.number}
              consequence="Callsheet stops answering it. You keep the number at the carrier."
              onDelete={() => mutateAndInvalidate(numbersQuery.queryKey, "DELETE", buildNumberPath(phoneNumber.number))}
            />
          </div>
        </PermissionGate>
      ),
    },
  ];
  return (
    <>
      <Section
        title="Phone numbers"
        description="Each number is answered by one workflow."
        action={
          <PermissionGate to="edit">
            <Button icon={Plus} onClick={() => setEditing({})}>
              Add a number
            </Button>
          </PermissionGate>
        }
      >
        <QueryBoundary query={useQuery(numbersQuery)}>
          {(numbers) =>
            numbers.length ? (
              <Table label="Phone numbers" columns={columns} rows={numbers} getRowKey={({ number }) => number} />
            ) : (
              <EmptyState icon={Phone} title="No numbers yet">
                Buy one from Twilio or Telnyx and add it here. You will get a URL to paste at the carrier.
              </EmptyState>
            )
          }
        </QueryBoundary>
      </Section>
      <Carriers />
      {editing && <NumberDialog {...editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
