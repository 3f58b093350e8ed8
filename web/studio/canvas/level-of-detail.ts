import { createContext } from "react";

/** True if the zoom is too low for text to be legible. Only shapes are rendered then. */
export const LowDetailContext = createContext(false);
