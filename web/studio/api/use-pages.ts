import { keepPreviousData, type QueryKey, type UseInfiniteQueryResult, useInfiniteQuery } from "@tanstack/react-query";
import type { Page } from "../../../worker/api/schemas/page.ts";
import { appendQuery, type QueryParameters, requestJson } from "./client.ts";

/** Fetches a cursor-paginated list. Retains the previous rows while a new `query` loads. */
export function usePages<Item>(
  key: QueryKey,
  path: string,
  query: QueryParameters = {},
  refetchIntervalMs?: number,
): UseInfiniteQueryResult<Item[]> {
  return useInfiniteQuery({
    queryKey: [...key, query],
    queryFn: ({ pageParam }) => requestJson<Page<Item>>("GET", appendQuery(path, { ...query, cursor: pageParam })),
    initialPageParam: "",
    getNextPageParam: ({ cursor }) => cursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    placeholderData: keepPreviousData,
    // A refetch reloads every page, so polling stops once a second page is loaded.
    refetchInterval: ({ state }) => state.data?.pages.length === 1 && refetchIntervalMs,
  });
}
