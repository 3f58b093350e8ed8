import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { appendQuery, fetchWithReauth, type QueryParameters } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { downloadBlob } from "../ui/download.ts";

/** Exports every call that matches `filter`, including pages that are not loaded. */
export function ExportCalls({ filter }: { filter: QueryParameters }): ReactElement {
  const exportMutation = useMutation({
    mutationFn: async () =>
      downloadBlob(
        "calls.csv",
        await (await fetchWithReauth("GET", appendQuery("/api/exports/calls.csv", filter))).blob(),
      ),
  });
  return (
    <Button icon={Download} busy={exportMutation.isPending} onClick={() => exportMutation.mutate()}>
      Export CSV
    </Button>
  );
}
