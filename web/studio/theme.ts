import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";

export const useTheme = create<{ theme: Theme }>()(persist(() => ({ theme: "system" as Theme }), { name: "theme" }));

export function subscribeToTheme(): void {
  const applyTheme = (): void => {
    document.documentElement.dataset.theme = useTheme.getState().theme;
  };
  applyTheme();
  useTheme.subscribe(applyTheme);
}
