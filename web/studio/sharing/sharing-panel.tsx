import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import type { Workflow } from "../../../worker/api/schemas/workflow.ts";
import type { Sharing } from "../../../worker/store/sharing.ts";
import { patchWorkflow } from "../api/workflows.ts";
import { PublicChatLink } from "../chat/public-chat-link.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { Switch } from "../ui/switch.tsx";
import { toast } from "../ui/toast.tsx";
import { EmbedCode } from "./embed-code.tsx";
import { OriginList } from "./origin-list.tsx";

const LIMITS = [
  { key: "perMinute", label: "a minute", hint: "For each visitor", max: 600 },
  { key: "maxConcurrent", label: "at once", hint: "For all visitors together", max: 1000 },
] as const;

/** Edits the sharing settings and saves each change immediately. The mutation `scope` serializes the requests. */
export function SharingPanel({ workflow }: { workflow: Workflow }): ReactElement {
  const [sharing, setSharing] = useState(workflow.sharing);
  const { mutateAsync: saveSharing, isPending } = useMutation({
    mutationFn: (patch: Partial<Sharing>) => patchWorkflow(workflow.id, { sharing: patch }),
    onSuccess: (saved) => setSharing(saved.sharing),
    scope: { id: `sharing ${workflow.id}` },
    meta: { quiet: true },
  });
  const isVoice = workflow.kind === "voice";
  const acceptsCalls = isVoice || workflow.draft.nodes.some((node) => node.type === "agent" && node.voice);
  return (
    <div className="grid grid-cols-1 gap-5">
      <Field
        inline
        className="rounded-lg border p-3"
        label="Public use"
        hint={`Visitors can ${isVoice ? "call" : "chat"} without signing in. They never see prompts, variables or tool results.`}
      >
        <Switch checked={sharing.enabled} onChange={(enabled) => saveSharing({ enabled }).catch(toast.error)} />
      </Field>
      <OriginList saving={isPending} origins={sharing.origins} onChange={(origins) => saveSharing({ origins })} />
      <div className="grid grid-cols-2 gap-3">
        {LIMITS.map(({ key, label, hint, max }) => (
          <Field key={key} label={`${isVoice ? "Calls" : "Turns"} ${label}`} hint={`${hint}, from 1 to ${max}.`}>
            <Input
              required
              type="number"
              min={1}
              max={max}
              defaultValue={sharing[key]}
              onChange={({ target }) =>
                target.validity.valid && saveSharing({ [key]: target.valueAsNumber }).catch(toast.error)
              }
            />
          </Field>
        ))}
      </div>
      {!isVoice && <PublicChatLink workflowId={workflow.id} />}
      {acceptsCalls && <EmbedCode workflow={workflow} />}
      {acceptsCalls && sharing.enabled && sharing.origins.length === 0 && (
        <Notice tone="warning">Add your site above. Until then, the button cannot start a call there.</Notice>
      )}
      {isVoice && sharing.enabled && !workflow.enabled && (
        <Notice tone="warning">
          This workflow is not enabled, so visitors get its Behavior prompt. Publish to give them the canvas.
        </Notice>
      )}
    </div>
  );
}
