import { loadLazyModules } from "../lazy-modules.tsx";

export const INSPECTOR_ID = "builder-inspector";

/** Focuses the Inspector's first field, after the lazy modules load and the selection's form renders. */
export function focusInspector(): void {
  const focusFirstField = (): void =>
    document.getElementById(INSPECTOR_ID)?.querySelector<HTMLElement>("input, textarea, [aria-checked=true]")?.focus();
  loadLazyModules().then(
    () => requestAnimationFrame(focusFirstField),
    () => {},
  );
}

export function focusSelectedNode(): void {
  getSelection()?.removeAllRanges();
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(".react-flow__node.selected")?.focus({ preventScroll: true }),
  );
}
