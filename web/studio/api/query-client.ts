import { MutationCache, QueryClient } from "@tanstack/react-query";
import { toast } from "../ui/toast.tsx";
import { RequestError } from "./client.ts";

function isTransientError(error: Error): boolean {
  return error instanceof RequestError && (error.status === 0 || error.status >= 500);
}

/** The shared query client. Shows mutation errors as toasts, unless the mutation sets `meta: { quiet: true }`. */
export const queryClient = new QueryClient({
  // A local server is reachable even when `navigator.onLine` is false.
  defaultOptions: {
    queries: { networkMode: "always", retry: (failureCount, error) => failureCount < 1 && isTransientError(error) },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.quiet) toast.error(error);
    },
  }),
});
