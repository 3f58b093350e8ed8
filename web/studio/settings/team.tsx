import { useQuery } from "@tanstack/react-query";
import { UserPlus, Users } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Invitation, InvitationLink } from "../../../worker/api/schemas/account.ts";
import { FirstOwnerDialog } from "../account/first-owner-dialog.tsx";
import { ROLE_METADATA } from "../account/roles.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { useAccount } from "../api/session.ts";
import { invitationsQuery, membersQuery, TEAM_QUERY_KEY } from "../api/team.ts";
import { Button } from "../ui/button.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatTimestamp } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { InviteDialog } from "./invite-dialog.tsx";
import { MemberTable } from "./member-table.tsx";
import { OneTimeSecret } from "./one-time-secret.tsx";
import { Section } from "./section.tsx";

const LINK_COLUMNS: Column<Invitation>[] = [
  { title: "Email", className: "w-1/2 max-w-0 min-w-56 truncate", cell: ({ email }) => email },
  {
    title: "For",
    className: "w-36",
    cell: ({ memberId, role }) => (memberId ? "A new password" : ROLE_METADATA[role].label),
  },
  { title: "Expires", className: "text-muted", cell: ({ expiresAt }) => formatTimestamp(expiresAt) },
  {
    title: "Actions",
    untitled: true,
    className: "w-0",
    cell: ({ id, email }) => (
      <DeleteButton
        name={`the link for ${email}`}
        consequence="It stops working. You can make another."
        onDelete={() => mutateAndInvalidate(TEAM_QUERY_KEY, "DELETE", `/api/team/invitations/${id}`)}
      />
    ),
  },
];

function PendingInvitations(): ReactElement | null {
  const { data } = useQuery(invitationsQuery);
  if (!data?.length) return null;
  return (
    <Section title="Open links" description="Not yet used. If one is lost, make another: it replaces the first.">
      <Table label="Open links" columns={LINK_COLUMNS} rows={data} getRowKey={({ id }) => id} />
    </Section>
  );
}

export function Team(): ReactElement {
  const hasAccounts = useAccount((account) => account.hasAccounts);
  const [dialog, setDialog] = useState<"owner" | "invite">();
  const [createdLink, setCreatedLink] = useState<InvitationLink>();
  const closeDialog = (): void => setDialog(undefined);
  const inviteButton = (
    <Button icon={UserPlus} onClick={() => setDialog("invite")}>
      Invite someone
    </Button>
  );
  const createOwnerButton = (
    <Button variant="primary" onClick={() => setDialog("owner")}>
      Create the owner's account
    </Button>
  );
  return (
    <>
      <Section
        title="Team"
        description="Who can sign in, and what each may do. People join by invitation only."
        action={hasAccounts && inviteButton}
      >
        <QueryBoundary query={useQuery(membersQuery)}>
          {(members) =>
            members.length ? (
              <MemberTable members={members} onLink={setCreatedLink} />
            ) : (
              <EmptyState icon={Users} title="No accounts yet" action={createOwnerButton}>
                You are signed in with the operator's link. Create your own account, then invite your team.
              </EmptyState>
            )
          }
        </QueryBoundary>
      </Section>
      <PendingInvitations />
      {dialog === "owner" && <FirstOwnerDialog onClose={closeDialog} />}
      {dialog === "invite" && <InviteDialog onInvited={setCreatedLink} onClose={closeDialog} />}
      {createdLink && (
        <OneTimeSecret
          title={`Send this link to ${createdLink.email}`}
          description={`It works once, until ${formatTimestamp(createdLink.expiresAt)}, and is not shown again.`}
          label="the link"
          text={createdLink.link}
          onClose={() => setCreatedLink(undefined)}
        />
      )}
    </>
  );
}
