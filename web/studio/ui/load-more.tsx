import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { Button } from "./button.tsx";
import { toast } from "./toast.tsx";

export function LoadMore({ query }: { query: UseInfiniteQueryResult }): ReactElement | null {
  if (!query.hasNextPage) return null;
  return (
    <Button
      className="justify-self-center"
      busy={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage({ throwOnError: true }).catch(toast.error)}
    >
      Show more
    </Button>
  );
}
