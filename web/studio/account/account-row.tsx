import { KeyRound, UserPlus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useAccount } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { FirstOwnerDialog } from "./first-owner-dialog.tsx";
import { PasswordDialog } from "./password-dialog.tsx";
import { ROLE_METADATA } from "./roles.ts";

/** Shows the current user, or an optional account setup button if no account exists. */
export function AccountRow(): ReactElement | null {
  const { user, hasAccounts } = useAccount();
  const [dialog, setDialog] = useState<"owner" | "password">();
  const closeDialog = (): void => setDialog(undefined);
  if (!user) return null;
  return (
    <div className="flex items-center gap-1 md:mt-1 md:border-t md:pt-2">
      {hasAccounts ? (
        <p className="grid min-w-0 flex-1 pl-2.5 max-md:hidden">
          <span className="truncate font-medium">{user.name}</span>
          <span className="text-xs text-muted">{ROLE_METADATA[user.role].label}</span>
        </p>
      ) : (
        <Button icon={UserPlus} className="flex-1" onClick={() => setDialog("owner")}>
          Set up your account
        </Button>
      )}
      {user.email && (
        <IconButton
          icon={KeyRound}
          label="Change password"
          size="sm"
          className="mr-1"
          onClick={() => setDialog("password")}
        />
      )}
      {dialog === "owner" && <FirstOwnerDialog onClose={closeDialog} />}
      {dialog === "password" && <PasswordDialog onClose={closeDialog} />}
    </div>
  );
}
