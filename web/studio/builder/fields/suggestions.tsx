import { createContext, type ReactElement, type ReactNode, use } from "react";

export interface Suggestion {
  path: string;
  /** The variable's type, if known. */
  type?: string;
  description?: string;
  options?: readonly string[];
  /** The initial sample value in `ToolTest`. */
  sample?: string;
}

const SuggestionsContext = createContext<() => Suggestion[]>(() => []);

/** Returns a getter, so that suggestions are computed lazily: computing them may traverse the whole document. */
export function useSuggestions(): () => Suggestion[] {
  return use(SuggestionsContext);
}

/** Provides suggestions to descendant fields. They precede and override those of ancestor providers. */
export function SuggestionsProvider({
  getSuggestions,
  children,
}: {
  getSuggestions(): Suggestion[];
  children: ReactNode;
}): ReactElement {
  const getParentSuggestions = useSuggestions();
  const getMergedSuggestions = (): Suggestion[] => {
    const localSuggestions = getSuggestions();
    const localPaths = new Set(localSuggestions.map(({ path }) => path));
    return [...localSuggestions, ...getParentSuggestions().filter(({ path }) => !localPaths.has(path))];
  };
  return <SuggestionsContext value={getMergedSuggestions}>{children}</SuggestionsContext>;
}
