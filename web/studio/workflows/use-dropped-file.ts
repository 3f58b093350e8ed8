import { useEffect, useEffectEvent, useState } from "react";

/** Calls `onFile` for a file dropped anywhere on the window. Returns true while a file is dragged over it. */
export function useDroppedFile(onFile: (file: File) => void): boolean {
  const [isDragOver, setIsDragOver] = useState(false);
  const handleDragEvent = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The browser's default action navigates to the dropped file.
    event.preventDefault();
    setIsDragOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    const [file] = event.dataTransfer.files;
    if (event.type === "drop" && file) onFile(file);
  });
  useEffect(() => {
    const abortController = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => handleDragEvent(event), { signal: abortController.signal });
    }
    return () => abortController.abort();
  }, []);
  return isDragOver;
}
