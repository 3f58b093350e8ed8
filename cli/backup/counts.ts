import type { ExportPage } from "../../worker/api/schemas/backup.ts";

/** Item counts per section, formatted as "workflows 3, calls 120". */
export class SectionCounts {
  readonly #counts = new Map<string, number>();

  add(section: string, count: number): void {
    if (count > 0) this.#counts.set(section, (this.#counts.get(section) ?? 0) + count);
  }

  toString(): string {
    return (
      [...this.#counts].map(([section, count]) => `${section.replaceAll("_", " ")} ${count}`).join(", ") || "nothing"
    );
  }
}

/** Returns the page's item count. An object that is split into several chunks counts as one item. */
export function countPageItems({ items }: ExportPage): number {
  return items.filter((item) => (item as { isLast?: boolean }).isLast !== false).length;
}
