const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl+";

/** Display labels for the keyboard shortcuts. */
export const KEYS = {
  add: "N",
  edit: "E",
  search: `${MODIFIER}F`,
  undo: `${MODIFIER}Z`,
  redo: `${MODIFIER}Shift+Z`,
  copy: `${MODIFIER}C`,
  cut: `${MODIFIER}X`,
  paste: `${MODIFIER}V`,
  duplicate: `${MODIFIER}D`,
  selectAll: `${MODIFIER}A`,
  save: `${MODIFIER}S`,
  remove: "Delete",
  fit: "F",
  help: "?",
  zoom: `${MODIFIER}scroll`,
} as const;
