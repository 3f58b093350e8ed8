import { useQuery } from "@tanstack/react-query";
import type { ReactElement, Ref } from "react";
import { fetchWithReauth } from "../api/client.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import type { ReplayPosition } from "./replay-position.ts";

interface RecordingProps {
  callId: string;
  ref: Ref<HTMLAudioElement>;
  /** Called when the playback position changes. `position` is `undefined` when playback has ended. */
  onPositionChange(position: ReplayPosition | undefined): void;
}

export function Recording({ callId, ref, onPositionChange }: RecordingProps): ReactElement {
  const path = `/api/calls/${callId}/recording`;
  // Polls until the recording exists: it is stored after the call ends, and `<audio>` does not retry a 404.
  const recordingQuery = useQuery({
    queryKey: ["recording", callId],
    queryFn: async () => {
      await (await fetchWithReauth("GET", path)).body?.cancel();
      return path;
    },
    retry: 10,
    retryDelay: 500,
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <div className="border-t p-2 *:[[role=status]]:py-2">
      <QueryBoundary query={recordingQuery}>
        {(source) => (
          // biome-ignore lint/a11y/useMediaCaption: the transcript follows the recording
          <audio
            ref={ref}
            controls
            aria-label="Recording"
            preload="metadata"
            src={source}
            className="h-9 w-full"
            onTimeUpdate={({ currentTarget: { ended, currentTime } }) =>
              onPositionChange(ended ? undefined : { atMs: currentTime * 1000 })
            }
          />
        )}
      </QueryBoundary>
    </div>
  );
}
