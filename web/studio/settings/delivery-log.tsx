import { useMutation } from "@tanstack/react-query";
import { Inbox, RotateCw } from "lucide-react";
import type { ReactElement } from "react";
import type { Delivery, Webhook } from "../../../worker/api/schemas/webhook.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { usePages } from "../api/use-pages.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount, formatTimestamp } from "../ui/format.ts";
import { LoadMore } from "../ui/load-more.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";

const POLL_INTERVAL_MS = 2000;
const STATUS_TONES = { pending: "warning", delivered: "success", failed: "danger" } as const;

function Attempts({ attempts: attemptCount, responseStatus, error, nextAttemptAt }: Delivery): ReactElement {
  return (
    <>
      <p>{error ?? (responseStatus && `The endpoint responded with status ${responseStatus}.`)}</p>
      <p className="text-xs text-muted">
        {formatCount(attemptCount, "attempt")}
        {nextAttemptAt && ` · next ${formatTimestamp(nextAttemptAt)}`}
      </p>
    </>
  );
}

export function DeliveryLog({ webhook, onClose }: { webhook: Webhook; onClose(): void }): ReactElement {
  const path = `/api/webhooks/${webhook.id}/deliveries`;
  const queryKey = ["deliveries", webhook.id];
  const deliveries = usePages<Delivery>(queryKey, path, {}, POLL_INTERVAL_MS);
  const resend = useMutation({
    mutationFn: (id: number) => mutateAndInvalidate(queryKey, "POST", `${path}/${id}/resend`),
  });
  const columns: Column<Delivery>[] = [
    { title: "When", cell: ({ createdAt }) => formatTimestamp(createdAt) },
    { title: "Event", cell: ({ type }) => type },
    {
      title: "Status",
      cell: ({ status }) => (
        <Badge dot tone={STATUS_TONES[status]}>
          {status}
        </Badge>
      ),
    },
    { title: "Last attempt", className: "w-full whitespace-normal wrap-anywhere", cell: Attempts },
    {
      title: "Actions",
      untitled: true,
      cell: ({ id }) => (
        <Button
          size="sm"
          icon={RotateCw}
          busy={resend.isPending && resend.variables === id}
          onClick={() => resend.mutate(id)}
        >
          Resend
        </Button>
      ),
    },
  ];
  return (
    <Dialog size="xl" title="Deliveries" description={webhook.url} onClose={onClose}>
      <div className="grid grid-cols-1 gap-3">
        <QueryBoundary query={deliveries}>
          {(rows) =>
            rows.length ? (
              <Table label="Deliveries" columns={columns} rows={rows} getRowKey={({ id }) => id} />
            ) : (
              <EmptyState icon={Inbox} title="Nothing sent yet">
                Make a test call, and its events appear here.
              </EmptyState>
            )
          }
        </QueryBoundary>
        <LoadMore query={deliveries} />
      </div>
    </Dialog>
  );
}
