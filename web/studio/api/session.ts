import { create } from "zustand";
import type { Permission } from "../../../worker/api/access/permissions.ts";
import type { Session } from "../../../worker/api/schemas/account.ts";
import { fetchOnce, type RequestError } from "./client.ts";
import { resumeRequests, useSignInGate } from "./sign-in-gate.ts";

const RETRY_DELAY_MS = 2000;

/** The current session, and the invitation token from the page URL, if any. */
export const useAccount = create<Session & { invitation?: string }>(() => ({
  signedIn: false,
  user: null,
  permissions: [],
  hasAccounts: false,
}));

/** Returns whether the current user has `permission`. For UI visibility only; the server enforces authorization. */
export function useCan(permission: Permission): boolean {
  return useAccount(({ permissions }) => permissions.includes(permission));
}

/** Notifies other tabs that the session cookie has changed. */
const signInChannel = new BroadcastChannel("sign-in");
signInChannel.onmessage = refreshAccount;

/**
 * Refetches the session. If it has expired, retains the user and permissions, since the same user is likely to
 * reauthenticate.
 */
export async function refreshAccount(): Promise<void> {
  try {
    const session: Session = await (await fetchOnce("GET", "/api/session")).json();
    useAccount.setState(session.signedIn ? session : { hasAccounts: session.hasAccounts });
    if (session.signedIn) resumeRequests();
  } catch (error) {
    if ((error as RequestError).status !== 401) setTimeout(refreshAccount, RETRY_DELAY_MS);
  }
}

/** Posts `body` to a route that returns a new session, and stores the session. */
export async function openSession(path: string, body: object): Promise<void> {
  useAccount.setState((await (await fetchOnce("POST", path, body)).json()) as Session);
  resumeRequests();
  signInChannel.postMessage("signed in");
}

function getHashParameter(link: string, name: string): string | undefined {
  const token = link.match(new RegExp(`#${name}=(\\S+)`))?.[1];
  return token && decodeURIComponent(token);
}

/** Signs in as the operator. `tokenOrLink` is the operator token or the full sign-in URL. */
export function signInAsOperator(tokenOrLink: string): Promise<void> {
  return openSession("/api/session", { token: getHashParameter(tokenOrLink, "token") ?? tokenOrLink });
}

/**
 * Signs in with the token in the page URL, if any. Removes it from the URL and browser history before sending a
 * request.
 */
export async function signInFromLink(): Promise<void> {
  const { hash, pathname, search } = location;
  const [token, invitation] = [getHashParameter(hash, "token"), getHashParameter(hash, "invitation")];
  if (token || invitation) history.replaceState(history.state, "", pathname + search);
  useAccount.setState({ invitation });
  if (!token) return refreshAccount();
  await signInAsOperator(token).catch((error: Error) => {
    useSignInGate.setState({ linkError: error.message });
    return refreshAccount();
  });
}

export async function signOut(): Promise<void> {
  await fetchOnce("DELETE", "/api/session");
  location.assign("/");
}
