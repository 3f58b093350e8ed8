import type { ReactElement } from "react";
import { Button } from "../ui/button.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { Dialog } from "../ui/dialog.tsx";

interface OneTimeSecretProps {
  title: string;
  description: string;
  /** Appended to "Copy " in the button label. */
  label: string;
  text: string;
  onClose(): void;
}

/** Displays a credential that cannot be retrieved again. It is a form, so that an outside click does not dismiss it. */
export function OneTimeSecret({ label, text, ...dialog }: OneTimeSecretProps): ReactElement {
  const doneButton = (
    <Button type="submit" variant="primary">
      Done
    </Button>
  );
  return (
    <Dialog {...dialog} footer={doneButton} onSubmit={dialog.onClose}>
      <CopyField label={label} text={text} />
    </Dialog>
  );
}
