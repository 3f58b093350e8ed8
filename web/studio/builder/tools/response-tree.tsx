import { ChevronRight } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Json } from "../../../../worker/graph/json.ts";
import { joinPath, type PathSegment } from "../../../../worker/graph/path.ts";
import { joinClasses } from "../../ui/classes.ts";

const PAGE_SIZE = 30;

export interface PathPickerProps {
  /** Returns the name of the variable that `path` is mapped to, if any. */
  getMappedName(path: string): string | undefined;
  onPick(path: string, value: Json): void;
}

interface TreeNodeProps {
  value: Json;
  steps: PathSegment[];
  pathPicker: PathPickerProps | undefined;
}

/** Renders a JSON response as a tree. Fields are clickable if `pathPicker` is set. */
export function ResponseTree({ value, pathPicker }: Omit<TreeNodeProps, "steps">): ReactElement {
  return (
    <section
      ref={scrollIntoView}
      aria-label="Response"
      className="max-h-72 overflow-y-auto rounded-lg border bg-ground p-1 font-mono text-xs"
    >
      {isNonEmptyContainer(value) ? (
        <Children value={value} steps={[]} pathPicker={pathPicker} />
      ) : (
        <p className="p-1.5 whitespace-pre-wrap wrap-anywhere">
          {typeof value === "string" ? value.slice(0, 4000) : JSON.stringify(value)}
        </p>
      )}
    </section>
  );
}

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function isNonEmptyContainer(value: Json): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function Children({ value, steps, pathPicker }: TreeNodeProps): ReactElement {
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  const entries: [PathSegment, Json][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value ?? {});
  return (
    <ul className={steps.length > 0 ? "ml-3 border-l" : undefined}>
      {entries.slice(0, visibleCount).map(([step, child]) => (
        <TreeNode key={step} value={child} steps={[...steps, step]} pathPicker={pathPicker} />
      ))}
      {entries.length > visibleCount && (
        <li>
          <button
            type="button"
            className="h-6 pl-7 text-accent"
            onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}
          >
            {entries.length - visibleCount} more
          </button>
        </li>
      )}
    </ul>
  );
}

function TreeNode({ value, steps, pathPicker }: TreeNodeProps): ReactElement {
  const step = steps.at(-1);
  const [isOpen, setIsOpen] = useState(steps.length < 4 && (typeof step === "string" || step === 0));
  const path = joinPath(steps);
  const name = pathPicker?.getMappedName(path);
  const hasChildren = isNonEmptyContainer(value);
  const preview = !hasChildren
    ? JSON.stringify(value).slice(0, 200)
    : Array.isArray(value)
      ? `[${value.length}]`
      : "{…}";
  return (
    <li>
      <div className="flex items-center">
        {hasChildren && (
          <button
            type="button"
            aria-label={`Fields of ${path}`}
            aria-expanded={isOpen}
            className="grid size-6 shrink-0 place-items-center text-muted"
            onClick={() => setIsOpen(!isOpen)}
          >
            <ChevronRight aria-hidden className={joinClasses("size-3", isOpen && "rotate-90")} />
          </button>
        )}
        <button
          type="button"
          title={pathPicker && `Store ${path}`}
          disabled={!pathPicker}
          className={joinClasses(
            "flex h-6 min-w-0 flex-1 items-center gap-2 rounded px-1 enabled:hover:bg-accent-soft",
            !hasChildren && "ml-6",
          )}
          onClick={() => pathPicker?.onPick(path, value)}
        >
          <span className="shrink-0">{step}</span> <span className="truncate text-muted">{preview}</span>
          {name && <span className="ml-auto shrink-0 text-accent">→ {name}</span>}
        </button>
      </div>
      {hasChildren && isOpen && <Children value={value} steps={steps} pathPicker={pathPicker} />}
    </li>
  );
}
