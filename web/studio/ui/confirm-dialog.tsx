import { useMutation } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

interface ConfirmDialogProps {
  title: string;
  /** Describes the consequences of the action. */
  description: ReactNode;
  action: string;
  /** Confirmation handler. The dialog closes when it succeeds. An error is shown as a toast. */
  onConfirm(): unknown;
  onClose(): void;
}

export function ConfirmDialog({ title, description, action, onConfirm, onClose }: ConfirmDialogProps): ReactElement {
  const confirmMutation = useMutation({ mutationFn: async () => onConfirm(), onSuccess: onClose });
  return (
    <Dialog
      size="sm"
      title={title}
      description={description}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" busy={confirmMutation.isPending} onClick={() => confirmMutation.mutate()}>
            {action}
          </Button>
        </>
      }
    />
  );
}
