import { type KeyboardEvent, type ReactElement, useId, useMemo, useState } from "react";
import { getAppearance, getNodeStyle } from "../../canvas/appearances.ts";
import { getNodeDisplayName } from "../../canvas/graph.ts";
import { NodeIcon } from "../../canvas/node-icon.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Input } from "../../ui/input.tsx";
import { useEditor } from "../state/context.ts";
import { useCommands } from "./use-commands.ts";

const MAX_RESULTS = 8;

function getSearchText(value: unknown): string {
  if (typeof value === "object" && value) return Object.values(value).map(getSearchText).join(" ");
  return typeof value === "string" ? value.toLowerCase() : "";
}

export function SearchDialog({ onClose }: { onClose(): void }): ReactElement {
  const [draft, commands, listId] = [useEditor().getDraft(), useCommands(), useId()];
  const [{ query, index }, setSearch] = useState({ query: "", index: 0 });
  const entries = useMemo(() => draft.nodes.map((node) => ({ node, text: getSearchText(node) })), [draft]);
  const terms = query.toLowerCase().split(/\s+/);
  const matchesQuery = (text: string): boolean => terms.every((word) => text.includes(word));
  const { named: nameMatches = [], other: contentMatches = [] } = Object.groupBy(
    entries.filter(({ text }) => matchesQuery(text)),
    ({ node }) => (matchesQuery(getNodeDisplayName(node).toLowerCase()) ? "named" : "other"),
  );
  const matches = [...nameMatches, ...contentMatches].slice(0, MAX_RESULTS).map(({ node }) => node);
  const hiddenCount = nameMatches.length + contentMatches.length - matches.length;

  function selectNode(nodeId: string | undefined): void {
    if (nodeId === undefined) return;
    commands.navigateTo({ nodeId });
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (step === 0 || matches.length === 0) return;
    event.preventDefault();
    setSearch({ query, index: (index + step + matches.length) % matches.length });
  }

  return (
    <Dialog title="Find a node" onClose={onClose} onSubmit={() => selectNode(matches[index]?.id)}>
      <Input
        role="combobox"
        aria-label="Search nodes"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={matches[index] && `${listId}-${index}`}
        placeholder="A name, a variable, or words that it says"
        value={query}
        onChange={(event) => setSearch({ query: event.target.value, index: 0 })}
        onKeyDown={onKeyDown}
      />
      <div id={listId} role="listbox" aria-label="Matching nodes" className="mt-2 h-72">
        {matches.map((node, matchIndex) => {
          const nodeStyle = getNodeStyle(getAppearance(draft.kind), node.type);
          return (
            <button
              key={node.id}
              type="button"
              id={`${listId}-${matchIndex}`}
              role="option"
              tabIndex={-1}
              aria-selected={matchIndex === index}
              className="menu-item w-full text-left hover:bg-sunken aria-selected:bg-sunken"
              onClick={() => selectNode(node.id)}
            >
              <NodeIcon nodeStyle={nodeStyle} />
              <span className="max-w-56 shrink-0 truncate font-medium">{getNodeDisplayName(node)}</span>
              <span className="truncate text-xs text-muted">{nodeStyle.getSummary(node)}</span>
            </button>
          );
        })}
      </div>
      <p role="status" className="h-4 px-2 text-xs text-muted">
        {matches.length === 0
          ? "No node has those words."
          : hiddenCount > 0 && `${hiddenCount} more. Keep typing to narrow them down.`}
      </p>
    </Dialog>
  );
}
