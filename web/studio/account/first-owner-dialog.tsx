import { type ReactElement, useState } from "react";
import { queryClient } from "../api/query-client.ts";
import { openSession } from "../api/session.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { AccountField } from "./account-field.tsx";

export function FirstOwnerDialog({ onClose }: { onClose(): void }): ReactElement {
  const [name, setName] = useState("");
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");

  async function createOwner(): Promise<void> {
    await openSession("/api/team/owner", { name, email, password });
    await queryClient.invalidateQueries();
  }

  return (
    <FormDialog
      title="Create the owner's account"
      description="You will sign in with an email and a password, and can invite your team. The operator's link keeps working."
      action="Create account"
      onSubmit={createOwner}
      onClose={onClose}
    >
      <AccountField kind="name" label="Your name" value={name} onChange={setName} />
      <AccountField kind="email" label="Email" value={email} onChange={setEmail} />
      <AccountField kind="newPassword" label="Password" value={password} onChange={setPassword} />
    </FormDialog>
  );
}
