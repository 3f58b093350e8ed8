import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import type { Invitation } from "../../../worker/api/schemas/account.ts";
import { requestJson } from "../api/client.ts";
import { openSession, useAccount } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { AccountField } from "./account-field.tsx";
import { ROLE_METADATA } from "./roles.ts";

function clearInvitation(): void {
  useAccount.setState({ invitation: undefined });
}

function AcceptInvitationDialog({ token, invitation }: { token: string; invitation: Invitation }): ReactElement {
  const { email, role, memberId } = invitation;
  const currentUser = useAccount(({ user }) => user);
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const acceptMutation = useMutation({
    mutationFn: () => openSession("/api/invitation/accept", { token, password, name: memberId ? undefined : name }),
    onSuccess: clearInvitation,
    meta: { quiet: true },
  });
  const { label, description } = ROLE_METADATA[role];
  return (
    <Dialog
      opaque
      size="sm"
      title={memberId ? "Choose a new password" : "Join the team on Callsheet"}
      description={!memberId && `Your role is ${label}. ${description}.`}
      onSubmit={acceptMutation.mutate}
      onClose={currentUser ? clearInvitation : undefined}
      footer={
        <Button type="submit" variant="primary" busy={acceptMutation.isPending}>
          {memberId ? "Save and sign in" : "Create my account"}
        </Button>
      }
    >
      <div className="grid grid-cols-1 gap-4">
        {currentUser && <Notice>You are signed in as {currentUser.name}. This signs you in as someone else.</Notice>}
        {!memberId && <AccountField kind="name" label="Your name" value={name} onChange={setName} />}
        <AccountField kind="email" label="Email" value={email} />
        <AccountField kind="newPassword" label="Password" value={password} onChange={setPassword} />
        {acceptMutation.error && <Notice tone="danger">{acceptMutation.error.message}</Notice>}
      </div>
    </Dialog>
  );
}

export function AcceptInvitation({ token }: { token: string }): ReactElement | null {
  const { data, error } = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => requestJson<Invitation>("POST", "/api/invitation/check", { token }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  if (data) return <AcceptInvitationDialog token={token} invitation={data} />;
  if (!error) return null;
  const footer = <Button onClick={clearInvitation}>Go to Callsheet</Button>;
  return <Dialog opaque size="sm" title="This link does not work" description={error.message} footer={footer} />;
}
