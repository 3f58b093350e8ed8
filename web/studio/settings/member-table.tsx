import { useMutation } from "@tanstack/react-query";
import { Ellipsis, RotateCcwKey, UserMinus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { InvitationLink, Member } from "../../../worker/api/schemas/account.ts";
import type { Role } from "../../../worker/store/accounts/roles.ts";
import { ROLE_OPTIONS } from "../account/roles.ts";
import { requestJson } from "../api/client.ts";
import { mutateAndInvalidate } from "../api/mutate.ts";
import { queryClient } from "../api/query-client.ts";
import { refreshAccount, useAccount } from "../api/session.ts";
import { TEAM_QUERY_KEY } from "../api/team.ts";
import { Badge } from "../ui/badge.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { formatTimestamp } from "../ui/format.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Select } from "../ui/select.tsx";
import { type Column, Table } from "../ui/table.tsx";

type OnLink = { onLink(link: InvitationLink): void };

function RoleSelect({ member }: { member: Member }): ReactElement {
  const saveMutation = useMutation({
    async mutationFn(role: Role) {
      await requestJson("PATCH", `/api/team/members/${member.id}`, { role });
      // An owner who changes their own role loses the `team` permission, so refetching the team queries would fail.
      await refreshAccount();
      if (useAccount.getState().permissions.includes("team"))
        await queryClient.invalidateQueries({ queryKey: TEAM_QUERY_KEY });
    },
  });
  const role = saveMutation.isPending ? saveMutation.variables : member.role;
  return (
    <Select aria-label={`Role of ${member.name}`} value={role} onChange={saveMutation.mutate} options={ROLE_OPTIONS} />
  );
}

function MemberMenu({ member: { id, name }, onLink }: OnLink & { member: Member }): ReactElement {
  const [pendingAction, setPendingAction] = useState<"reset" | "remove">();
  const path = `/api/team/members/${id}`;
  const closeDialog = (): void => setPendingAction(undefined);
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem icon={RotateCcwKey} onSelect={() => setPendingAction("reset")}>
          Reset password
        </MenuItem>
        <MenuItem danger icon={UserMinus} onSelect={() => setPendingAction("remove")}>
          Remove from the team
        </MenuItem>
      </Menu>
      {pendingAction === "reset" && (
        <ConfirmDialog
          title={`Reset the password of ${name}?`}
          description="Their password stops working and they are signed out. You get a link that lets them choose a new one."
          action="Reset password"
          onConfirm={() => mutateAndInvalidate<InvitationLink>(TEAM_QUERY_KEY, "POST", `${path}/reset`).then(onLink)}
          onClose={closeDialog}
        />
      )}
      {pendingAction === "remove" && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="They are signed out, and the API keys and invitations that they made stop working. Their workflows stay."
          action="Remove"
          onConfirm={() => mutateAndInvalidate(TEAM_QUERY_KEY, "DELETE", path)}
          onClose={closeDialog}
        />
      )}
    </>
  );
}

export function MemberTable({ members, onLink }: OnLink & { members: Member[] }): ReactElement {
  const currentUserId = useAccount(({ user }) => user?.id);
  const columns: Column<Member>[] = [
    {
      title: "Member",
      className: "w-1/2 max-w-0 min-w-56",
      cell: ({ id, name, email }) => (
        <div className="grid">
          <span className="truncate font-medium">
            {name} {id === currentUserId && <Badge>You</Badge>}
          </span>
          <span className="truncate text-xs text-muted">{email}</span>
        </div>
      ),
    },
    { title: "Role", className: "w-36", cell: (member) => <RoleSelect member={member} /> },
    { title: "Joined", className: "text-muted", cell: ({ createdAt }) => formatTimestamp(createdAt) },
    {
      title: "Actions",
      untitled: true,
      className: "w-0",
      cell: (member) => member.id !== currentUserId && <MemberMenu member={member} onLink={onLink} />,
    },
  ];
  return <Table label="Members" columns={columns} rows={members} getRowKey={({ id }) => id} />;
}
