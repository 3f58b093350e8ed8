/**
 * Folds case and diacritics for search. SQLite folds only ASCII, so text is normalized before it is stored or queried.
 */
export function foldText(text: string): string {
  return text
    .normalize("NFKD")
    .replaceAll(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
