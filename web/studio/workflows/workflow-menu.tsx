import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Copy, Download, Ellipsis, Phone, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { WorkflowSummary } from "../../../worker/api/schemas/workflow.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { deleteWorkflow, duplicateWorkflow, fetchWorkflow } from "../api/workflows.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Menu, MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { toast } from "../ui/toast.tsx";
import { exportWorkflow } from "./export-workflow.ts";

export function WorkflowMenu({ workflow: { id, name, kind } }: { workflow: WorkflowSummary }): ReactElement {
  const navigate = useNavigate();
  const [isConfirmingDelete, setIsConfirmingDelete] = useState(false);
  const duplicateMutation = useMutation({
    mutationFn: duplicateWorkflow,
    onSuccess: (copy) => toast.success(`Created ${copy.name}`),
  });
  const exportMutation = useMutation({ mutationFn: fetchWorkflow, onSuccess: exportWorkflow });
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} className="relative" />}>
        {kind === "voice" && (
          <MenuItem icon={Phone} onSelect={() => navigate({ to: "/calls", search: { workflowId: id } })}>
            See its calls
          </MenuItem>
        )}
        <PermissionGate to="edit">
          <MenuItem icon={Copy} onSelect={() => duplicateMutation.mutate(id)}>
            Duplicate
          </MenuItem>
        </PermissionGate>
        <MenuItem icon={Download} onSelect={() => exportMutation.mutate(id)}>
          Export
        </MenuItem>
        <PermissionGate to="edit">
          <MenuSeparator />
          <MenuItem danger icon={Trash2} onSelect={() => setIsConfirmingDelete(true)}>
            Delete
          </MenuItem>
        </PermissionGate>
      </Menu>
      {isConfirmingDelete && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          description="Its draft and every version are removed for good, and its phone numbers and widgets stop answering."
          action="Delete workflow"
          onConfirm={() => deleteWorkflow(id)}
          onClose={() => setIsConfirmingDelete(false)}
        />
      )}
    </>
  );
}
