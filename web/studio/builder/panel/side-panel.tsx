import { CircleAlert, MousePointer2, PanelRightClose } from "lucide-react";
import { Tabs } from "radix-ui";
import { type KeyboardEvent, memo, type ReactElement } from "react";
import { Badge } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import { ReadOnly } from "../../ui/read-only.ts";
import type { PanelTab } from "../editor-definition.ts";
import { SuggestionsProvider } from "../fields/suggestions.tsx";
import { createLazyComponent } from "../lazy-modules.tsx";
import { useEditor, useEditorState } from "../state/context.ts";
import { focusSelectedNode } from "../surface/focus.ts";
import { Inspector } from "./inspector.tsx";

const IssuesTab = createLazyComponent(async () => (await import("./issues-tab.tsx")).IssuesTab);

const INSPECTOR: PanelTab = { id: "inspector", title: "Inspector", icon: MousePointer2, Content: Inspector };
const ISSUES: PanelTab = { id: "issues", title: "Issues", icon: CircleAlert, Content: IssuesTab };

export const SidePanel = memo(function SidePanel(): ReactElement {
  const editor = useEditor();
  const activeTab = useEditorState((state) => state.tab);
  const tabs = [INSPECTOR, ...editor.definition.tabs, ISSUES];

  function onKeyDown(event: KeyboardEvent): void {
    // Dialogs, menus and autocomplete lists handle Escape themselves.
    const target = event.target as HTMLElement;
    const isHandledByPopup = !event.currentTarget.contains(target) || target.hasAttribute("aria-activedescendant");
    if (event.key === "Escape" && !isHandledByPopup) focusSelectedNode();
  }

  return (
    <Tabs.Root asChild orientation="vertical" activationMode="manual" value={activeTab ?? ""}>
      <aside aria-label="Side panel" className="flex shrink-0 flex-row-reverse bg-surface" onKeyDownCapture={onKeyDown}>
        <div className="flex w-18 shrink-0 flex-col justify-between overflow-y-auto border-l p-1.5">
          <Tabs.List aria-label="Side panel" className="grid gap-0.5">
            {tabs.map(({ id, title, icon: Icon }) => (
              <Tabs.Trigger
                key={id}
                value={id}
                className="relative grid justify-items-center gap-1 rounded-lg py-2 text-[11px]/3.5 text-muted -outline-offset-2 hover:bg-sunken hover:text-ink aria-selected:bg-accent-soft aria-selected:text-accent"
                onClick={() => editor.setState({ tab: id })}
              >
                <Icon aria-hidden className="size-4" />
                {title}
                {id === ISSUES.id && <IssueCount />}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {activeTab && (
            <IconButton
              icon={PanelRightClose}
              label="Hide the side panel"
              className="mx-auto"
              onClick={() => editor.setState({ tab: undefined })}
            />
          )}
        </div>
        <SuggestionsProvider getSuggestions={() => editor.definition.getSuggestions(editor.getDraft())}>
          {tabs.map(({ id, Content }) => (
            <Tabs.Content
              key={id}
              value={id}
              className="relative w-90 scroll-pt-16 scroll-pb-28 overflow-y-auto border-l -outline-offset-2 2xl:w-105"
            >
              <ReadOnly value={editor.isReadOnly}>
                <Content />
              </ReadOnly>
            </Tabs.Content>
          ))}
        </SuggestionsProvider>
      </aside>
    </Tabs.Root>
  );
});

function IssueCount(): ReactElement | null {
  const issues = useEditorState((state) => state.issues);
  const errorCount = issues.filter((issue) => issue.severity === "error").length;
  if (issues.length === 0) return null;
  return (
    <Badge tone={errorCount > 0 ? "danger" : "warning"} className="absolute top-0.5 left-8 h-4! px-1! text-[10px]!">
      {Math.min(errorCount || issues.length, 99)}
    </Badge>
  );
}
