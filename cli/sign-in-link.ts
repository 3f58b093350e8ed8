/** Builds a sign-in URL with `token` in the fragment, which browsers do not send to the server, so it is not logged. */
export function buildSignInUrl(address: string, token: string): string {
  return `${new URL(address).origin}/#token=${encodeURIComponent(token)}`;
}
