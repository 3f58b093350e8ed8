import { createContext } from "react";

/** When true, form controls are read-only and buttons are not rendered. */
export const ReadOnly = createContext(false);
