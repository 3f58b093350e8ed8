import type { QueryKey } from "@tanstack/react-query";
import { requestJson } from "./client.ts";
import { queryClient } from "./query-client.ts";

/** Sends a request, invalidates the queries under `queryKey` and resolves after they have refetched. */
export async function mutateAndInvalidate<Result = void>(
  queryKey: QueryKey,
  ...requestArgs: Parameters<typeof requestJson>
): Promise<Result> {
  const result = await requestJson<Result>(...requestArgs);
  await queryClient.invalidateQueries({ queryKey });
  return result;
}
