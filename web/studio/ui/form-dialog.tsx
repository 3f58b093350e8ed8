import { useMutation } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { Notice } from "./notice.tsx";

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  action: string;
  /**
   * Submit handler. The dialog closes when it resolves; on rejection, the dialog retains its input and shows the error.
   */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({ action, onSubmit, children, ...dialog }: FormDialogProps): ReactElement {
  const submitMutation = useMutation({
    mutationFn: onSubmit,
    onSuccess: () => dialog.onClose(),
    meta: { quiet: true },
  });
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={submitMutation.isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} footer={footer} onSubmit={submitMutation.mutate}>
      <div className="grid grid-cols-1 gap-4">
        {children}
        {submitMutation.error && <Notice tone="danger">{submitMutation.error.message}</Notice>}
      </div>
    </Dialog>
  );
}
