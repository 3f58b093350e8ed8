import { type ReactElement, useState } from "react";
import { requestJson } from "../api/client.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { toast } from "../ui/toast.tsx";
import { AccountField } from "./account-field.tsx";

export function PasswordDialog({ onClose }: { onClose(): void }): ReactElement {
  const [currentPassword, setCurrentPassword] = useState("");
  const [newPassword, setNewPassword] = useState("");

  async function savePassword(): Promise<void> {
    await requestJson("PUT", "/api/account/password", { currentPassword, newPassword });
    toast.success("Password changed");
  }

  return (
    <FormDialog
      title="Change your password"
      description="You will be signed out everywhere else."
      action="Change password"
      onSubmit={savePassword}
      onClose={onClose}
    >
      <AccountField kind="password" label="Current password" value={currentPassword} onChange={setCurrentPassword} />
      <AccountField kind="newPassword" label="New password" value={newPassword} onChange={setNewPassword} />
    </FormDialog>
  );
}
