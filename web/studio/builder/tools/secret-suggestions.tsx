import { useQuery } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { useCan } from "../../api/session.ts";
import { secretsQuery } from "../../api/settings.ts";
import { SuggestionsProvider } from "../fields/suggestions.tsx";

/** Provides `secrets.*` suggestions. Only request fields use it, because secrets resolve only in requests. */
export function SecretSuggestions({ children }: { children: ReactNode }): ReactElement {
  const { data = [] } = useQuery({ ...secretsQuery, enabled: useCan("edit") });
  return (
    <SuggestionsProvider getSuggestions={() => data.map(({ name }) => ({ path: `secrets.${name}`, type: "secret" }))}>
      {children}
    </SuggestionsProvider>
  );
}
