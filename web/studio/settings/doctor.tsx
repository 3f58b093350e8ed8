import { useMutation } from "@tanstack/react-query";
import { Stethoscope } from "lucide-react";
import type { ReactElement } from "react";
import type { Check, DoctorReport } from "../../../worker/voice/doctor/report.ts";
import { requestJson } from "../api/client.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Section } from "./section.tsx";

const GROUPS: Record<Check["group"], string> = {
  speech: "Speech",
  text: "Text models",
  carriers: "Carriers",
  facts: "How providers behave",
  shutdowns: "Shutdown dates",
};

const STATUSES: Record<Check["status"], { label: string; tone: Tone }> = {
  ok: { label: "Works", tone: "success" },
  note: { label: "Note", tone: "neutral" },
  warning: { label: "Warning", tone: "warning" },
  failed: { label: "Failed", tone: "danger" },
};

function CheckRow({ check: { name, status, detail } }: { check: Check }): ReactElement {
  return (
    <li className="grid grid-cols-[4.5rem_1fr] items-start justify-items-start gap-2 px-4 py-2.5">
      <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">{name}</p>
        <p className="text-muted">{detail}</p>
      </div>
    </li>
  );
}

export function Doctor(): ReactElement {
  const { data, isPending, mutate } = useMutation({
    mutationFn: () => requestJson<DoctorReport>("POST", "/api/doctor"),
  });
  return (
    <Section
      title="Check providers"
      description="Makes one short real exchange with each provider, which it bills, and looks for models that will be shut down."
      action={
        <Button icon={Stethoscope} busy={isPending} onClick={() => mutate()}>
          Run checks
        </Button>
      }
    >
      <div aria-live="polite">
        {isPending && <Notice>Checking. This can take half a minute.</Notice>}
        {data && (
          <Notice tone={data.ok ? "info" : "danger"}>{data.ok ? "No check failed." : "Some checks failed."}</Notice>
        )}
      </div>
      {Object.entries(GROUPS).map(([group, title]) => {
        const checks = data?.checks.filter((check) => check.group === group) ?? [];
        if (!checks.length) return null;
        return (
          <div key={group}>
            <h3 className="mb-1.5 font-medium text-muted">{title}</h3>
            <ul className="card divide-y">
              {checks.map((check) => (
                <CheckRow key={check.name} check={check} />
              ))}
            </ul>
          </div>
        );
      })}
    </Section>
  );
}
