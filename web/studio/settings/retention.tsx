import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { settingsQuery } from "../api/settings.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { formatCount } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Switch } from "../ui/switch.tsx";
import { toast } from "../ui/toast.tsx";
import { Section } from "./section.tsx";

function RetentionForm({ saved: savedDays }: { saved: number | null }): ReactElement {
  const [hasLimit, setHasLimit] = useState(savedDays !== null);
  const [days, setDays] = useState(String(savedDays ?? 90));
  const retentionDays = hasLimit ? Number(days) : null;
  const saveMutation = useMutation({
    mutationFn: () => mutateAndInvalidate(settingsQuery.queryKey, "PATCH", "/api/settings", { retentionDays }),
    onSuccess: () => toast.success("Retention saved"),
  });
  return (
    <form
      className="card grid max-w-xl gap-4 p-4"
      onSubmit={(event) => {
        event.preventDefault();
        saveMutation.mutate();
      }}
    >
      <Field inline label="Delete old calls" hint="When this is off, a call is kept until you delete it.">
        <Switch checked={hasLimit} onChange={setHasLimit} />
      </Field>
      {hasLimit && (
        <Field label="Days to keep a call">
          <Input
            required
            type="number"
            min={1}
            max={3650}
            className="max-w-32"
            value={days}
            onChange={(event) => setDays(event.target.value)}
          />
        </Field>
      )}
      {retentionDays !== null && retentionDays > 0 && retentionDays < (savedDays ?? Number.POSITIVE_INFINITY) && (
        <Notice tone="warning">
          Once you save, calls and runs older than {formatCount(retentionDays, "day")} are deleted for good.
        </Notice>
      )}
      <Button
        type="submit"
        variant="primary"
        className="justify-self-start"
        disabled={retentionDays === savedDays}
        busy={saveMutation.isPending}
      >
        Save
      </Button>
    </form>
  );
}

export function Retention(): ReactElement {
  return (
    <Section
      title="Retention"
      description="How long each call's transcript, variables and recording are kept, and each finished run."
    >
      <QueryBoundary query={useQuery(settingsQuery)}>
        {({ retentionDays }) => <RetentionForm saved={retentionDays} />}
      </QueryBoundary>
    </Section>
  );
}
