import { toast } from "../../ui/toast.tsx";
import { useAutosaver, useEditor } from "../state/context.ts";

/**
 * Media query for wide viewports. If it does not match, opening the run panel closes the side panel to preserve canvas
 * space.
 */
const WIDE_SCREEN_QUERY = "(min-width: 1700px)";

/** Returns a function that remounts the run panel. It saves first, because the server runs the stored draft. */
export function useOpenRun(): (options: { draft: boolean }) => Promise<void> {
  const [editor, autosaver] = [useEditor(), useAutosaver()];
  return async ({ draft }) => {
    if (!(await autosaver.save()) && draft) return toast.error("The draft is not saved yet, so it cannot be tried.");
    editor.setState(({ run, tab }) => ({
      run: { draft, count: (run?.count ?? 0) + 1 },
      overlay: undefined,
      tab: matchMedia(WIDE_SCREEN_QUERY).matches ? tab : undefined,
    }));
  };
}
