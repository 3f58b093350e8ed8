import { LoaderCircle } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

export function Loading(): ReactElement {
  return (
    <div role="status" aria-label="Loading" className="grid place-items-center py-16">
      <LoaderCircle aria-hidden className="size-5 animate-spin text-faint" />
    </div>
  );
}

interface QueryBoundaryProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** Renders `children` with the query's data, or else a loading indicator or the error. */
export function QueryBoundary<Data>({
  query: { data, error, refetch },
  children,
}: QueryBoundaryProps<Data>): ReactNode {
  if (data !== undefined) return children(data);
  if (!error) return <Loading />;
  return (
    <Notice
      tone="danger"
      title="This could not be loaded"
      action={
        <Button size="sm" onClick={() => refetch()}>
          Try again
        </Button>
      }
    >
      {error.message}
    </Notice>
  );
}
