import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { openSession, signInAsOperator, useAccount } from "../api/session.ts";
import { useSignInGate } from "../api/sign-in-gate.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { AcceptInvitation } from "./accept-invitation.tsx";
import { AccountField } from "./account-field.tsx";

const HINTS = {
  expired: "Your sign-in has expired. Nothing is lost: you will carry on where you were.",
  token: "Open the link that was printed when Callsheet started, or paste it here.",
  password: "If you have no account, or have lost your password, ask an owner for a link.",
};

function SignInDialog(): ReactElement {
  const { wasSignedIn, linkError } = useSignInGate();
  const { user, hasAccounts } = useAccount();
  const [tokenModeOverride, setTokenModeOverride] = useState<boolean>();
  const usesToken = tokenModeOverride ?? (!hasAccounts || Boolean(linkError) || user?.email === null);
  const [token, setToken] = useState("");
  const [email, setEmail] = useState(user?.email ?? "");
  const [password, setPassword] = useState("");
  const signInMutation = useMutation({
    mutationFn: () => (usesToken ? signInAsOperator(token) : openSession("/api/session", { email, password })),
    meta: { quiet: true },
  });

  function toggleSignInMethod(): void {
    setTokenModeOverride(!usesToken);
    signInMutation.reset();
  }

  const footer = (
    <>
      {hasAccounts && (
        <Button variant="ghost" className="mr-auto -ml-3" onClick={toggleSignInMethod}>
          {usesToken ? "Use an email and password" : "Use the operator's link"}
        </Button>
      )}
      <Button type="submit" variant="primary" busy={signInMutation.isPending}>
        Sign in
      </Button>
    </>
  );
  return (
    <Dialog
      size="sm"
      opaque={!wasSignedIn}
      title={wasSignedIn ? "Sign in again" : "Sign in to Callsheet"}
      description={HINTS[wasSignedIn ? "expired" : usesToken ? "token" : "password"]}
      onSubmit={signInMutation.mutate}
      footer={footer}
    >
      {usesToken ? (
        <Field
          label="Sign-in link or token"
          hint="On a deployment, the token is its CALLSHEET_TOKEN secret."
          error={signInMutation.error?.message ?? linkError}
        >
          <Input required type="password" value={token} onChange={(event) => setToken(event.target.value)} />
        </Field>
      ) : (
        <div className="grid grid-cols-1 gap-4">
          <AccountField kind="email" label="Email" value={email} onChange={setEmail} />
          <AccountField kind="password" label="Password" value={password} onChange={setPassword} />
          {signInMutation.error && <Notice tone="danger">{signInMutation.error.message}</Notice>}
        </div>
      )}
    </Dialog>
  );
}

/** Shows a modal while any request is waiting for authentication. The page stays mounted. */
export function SignIn(): ReactElement | null {
  const invitation = useAccount((account) => account.invitation);
  const isWaiting = useSignInGate(({ pendingRequests }) => pendingRequests.length > 0);
  if (invitation) return <AcceptInvitation key={invitation} token={invitation} />;
  return isWaiting ? <SignInDialog /> : null;
}
