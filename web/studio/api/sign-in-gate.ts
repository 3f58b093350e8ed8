import { create } from "zustand";

interface SignInGate {
  /** Callbacks that resume the requests that received status 401. */
  pendingRequests: (() => void)[];
  /** True after any request has succeeded, so that a later 401 indicates an expired session. */
  wasSignedIn: boolean;
  /** The error from signing in with the token in the page URL. */
  linkError?: string;
}

export const useSignInGate = create<SignInGate>(() => ({ pendingRequests: [], wasSignedIn: false }));

export function waitForSignIn(): Promise<void> {
  return new Promise((resume) =>
    useSignInGate.setState(({ pendingRequests }) => ({ pendingRequests: [...pendingRequests, resume] })),
  );
}

export function resumeRequests(): void {
  const { pendingRequests } = useSignInGate.getState();
  useSignInGate.setState({ pendingRequests: [], linkError: undefined });
  for (const resume of pendingRequests) resume();
}
