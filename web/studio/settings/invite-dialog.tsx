import { type ReactElement, useState } from "react";
import type { InvitationLink } from "../../../worker/api/schemas/account.ts";
import type { Role } from "../../../worker/store/accounts/roles.ts";
import { ROLE_METADATA, ROLE_OPTIONS } from "../account/roles.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { TEAM_QUERY_KEY } from "../api/team.ts";
import { Field } from "../ui/field.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Input } from "../ui/input.tsx";
import { Select } from "../ui/select.tsx";

export function InviteDialog(props: { onInvited(link: InvitationLink): void; onClose(): void }): ReactElement {
  const [email, setEmail] = useState("");
  const [role, setRole] = useState<Role>("editor");
  return (
    <FormDialog
      title="Invite someone"
      description="Callsheet sends no mail. You get a link to pass on."
      action="Create link"
      onSubmit={() =>
        mutateAndInvalidate<InvitationLink>(TEAM_QUERY_KEY, "POST", "/api/team/invitations", { email, role }).then(
          props.onInvited,
        )
      }
      onClose={props.onClose}
    >
      <Field label="Email" hint="They will sign in with it.">
        <Input required type="email" value={email} onChange={(event) => setEmail(event.target.value)} />
      </Field>
      <Field label="Role" hint={`${ROLE_METADATA[role].description}.`}>
        <Select value={role} onChange={setRole} options={ROLE_OPTIONS} />
      </Field>
    </FormDialog>
  );
}
