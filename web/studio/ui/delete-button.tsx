import { Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { IconButton } from "./icon-button.tsx";

interface DeleteButtonProps {
  /** Appended to "Delete " in the button label and dialog title. */
  name: string;
  consequence: string;
  onDelete(): Promise<unknown>;
}

export function DeleteButton({ name, consequence, onDelete }: DeleteButtonProps): ReactElement {
  const [isConfirming, setIsConfirming] = useState(false);
  return (
    <>
      <IconButton icon={Trash2} label={`Delete ${name}`} className="relative" onClick={() => setIsConfirming(true)} />
      {isConfirming && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          description={consequence}
          action="Delete"
          onConfirm={onDelete}
          onClose={() => setIsConfirming(false)}
        />
      )}
    </>
  );
}
