import { ChevronRight, Trash2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Button } from "../../ui/button.tsx";

interface DeclarationsProps<Item> {
  /** The singular label for an item, such as `variable`. */
  itemLabel: string;
  items: readonly Item[];
  /** The index of the expanded item, if any. */
  expandedIndex: number | undefined;
  onOpen(index: number | undefined): void;
  onRemove(index: number): void;
  renderBadges(item: Item): ReactNode;
  children(item: Item, index: number): ReactNode;
}

/** An accordion of named declarations, such as variables or tools. Each item expands to its form. */
export function Declarations<Item extends { name: string }>(props: DeclarationsProps<Item>): ReactElement {
  const { itemLabel, items, expandedIndex, onOpen, onRemove, renderBadges, children } = props;
  return (
    <ul>
      {items.map((item, index) => (
        <li key={index} className="border-b">
          <button
            type="button"
            aria-expanded={index === expandedIndex}
            className="group flex h-10 w-full items-center gap-1.5 px-4 -outline-offset-2 hover:bg-ground aria-expanded:bg-ground"
            onClick={() => onOpen(index === expandedIndex ? undefined : index)}
          >
            <ChevronRight aria-hidden className="-ml-1 size-3.5 shrink-0 text-muted group-aria-expanded:rotate-90" />
            <span className="min-w-0 flex-1 truncate text-left font-mono text-xs font-medium">{item.name}</span>
            {renderBadges(item)}
          </button>
          {index === expandedIndex && (
            <div className="grid grid-cols-1 gap-4 p-4">
              {children(item, index)}
              <Button
                size="sm"
                icon={Trash2}
                className="justify-self-start"
                onClick={() => {
                  onOpen(undefined);
                  onRemove(index);
                }}
              >
                Delete {itemLabel}
              </Button>
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}
