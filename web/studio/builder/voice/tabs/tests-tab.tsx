import { lazy, type ReactElement, Suspense } from "react";
import { Loading } from "../../../ui/query-boundary.tsx";

const Tests = lazy(async () => ({ default: (await import("../../../scenarios/tests-panel.tsx")).TestsPanel }));

export function TestsTab(): ReactElement {
  return (
    <Suspense fallback={<Loading />}>
      <Tests />
    </Suspense>
  );
}
