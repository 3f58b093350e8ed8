import type { ReactElement } from "react";
import { PermissionGate } from "../account/permission-gate.tsx";
import { deleteCall } from "../api/calls.ts";
import { DeleteButton } from "../ui/delete-button.tsx";

export function DeleteCall({ callId, onDeleted }: { callId: string; onDeleted?(): void }): ReactElement {
  return (
    <PermissionGate to="edit">
      <DeleteButton
        name="this call"
        consequence="Its transcript, variables and any recording are removed for good."
        onDelete={() => deleteCall(callId).then(onDeleted)}
      />
    </PermissionGate>
  );
}
