import { Braces, Globe, ListChecks, MessageSquareText, SlidersHorizontal, Wrench } from "lucide-react";
import { lazy } from "react";
import type { Issue } from "../../../../worker/graph/issue.ts";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { defineEditor } from "../editor-definition.ts";
import { createLazyComponent, createLazyModule } from "../lazy-modules.tsx";
import { CallActions } from "./call-actions.tsx";
import { getVoiceEdgeTypes, retypeVoiceEdge } from "./edge-rules.ts";

const getChecksModule = createLazyModule(() => import("./checks.ts"));
const getSuggestionsModule = createLazyModule(() => import("./suggestions.ts"));
const VoiceNodeForm = createLazyComponent(async () => (await import("./forms/node-form.tsx")).VoiceNodeForm);
const VoiceEdgeForm = createLazyComponent(async () => (await import("./forms/edge-form.tsx")).VoiceEdgeForm);
const VariablesTab = createLazyComponent(async () => (await import("./tabs/variables-tab.tsx")).VariablesTab);
const VoiceToolsTab = createLazyComponent(async () => (await import("./tabs/voice-tools-tab.tsx")).VoiceToolsTab);
const SettingsTab = createLazyComponent(async () => (await import("./tabs/settings-tab.tsx")).SettingsTab);
const BehaviorTab = createLazyComponent(async () => (await import("./tabs/behavior-tab.tsx")).BehaviorTab);
const TestsTab = createLazyComponent(async () => (await import("./tabs/tests-tab.tsx")).TestsTab);

function getIssueTab({ code, message }: Issue): string | undefined {
  if (code === "no-start") return undefined;
  if (code === "unsupported-language") return "settings";
  if (code === "undeclared-variable") return "variables";
  if (/\btools?\b/i.test(message)) return "tools";
  return /\bvariables?\b/i.test(message) ? "variables" : "settings";
}

export const voiceEditorDefinition = defineEditor<VoiceDocument>({
  schema: { parse: (clipboardData) => getChecksModule().parseClipboardDocument(clipboardData) },
  palette: [
    { node: { type: "conversation" }, description: "Say something, and listen" },
    { node: { type: "collector" }, description: "Ask for one value, and check it" },
    { node: { type: "condition" }, description: "Branch on what is known" },
    { node: { type: "set" }, description: "Give variables a value" },
    { node: { type: "request" }, description: "Call an API or a tool" },
    { node: { type: "transfer" }, description: "Put the caller through to a person" },
    { node: { type: "end" }, description: "Say goodbye and hang up" },
    {
      node: { type: "conversation", global: { type: "keywords" } },
      title: "Global",
      icon: Globe,
      description: "Answer something at any point",
      isStandalone: true,
    },
  ],
  NodeForm: VoiceNodeForm,
  EdgeForm: VoiceEdgeForm,
  getEdgeTypes: getVoiceEdgeTypes,
  retypeEdge: retypeVoiceEdge,
  orderedEdgeType: "equation",
  hasStart: true,
  hasNotes: true,
  declarations: ["tools", "variables"],
  validate: (document, context) => getChecksModule().validateDraft(document, context),
  getIssueTab,
  getSuggestions: (document) => getSuggestionsModule().getVoiceSuggestions(document),
  tabs: [
    { id: "variables", title: "Variables", icon: Braces, Content: VariablesTab },
    { id: "tools", title: "Tools", icon: Wrench, Content: VoiceToolsTab },
    { id: "settings", title: "Settings", icon: SlidersHorizontal, Content: SettingsTab },
    { id: "behavior", title: "Behavior", icon: MessageSquareText, Content: BehaviorTab },
    { id: "tests", title: "Tests", icon: ListChecks, Content: TestsTab },
  ],
  disabledDescription: "Calls get the plain Behavior prompt.",
  Actions: CallActions,
  RunPanel: lazy(async () => ({ default: (await import("./call-panel.tsx")).CallPanel })),
});
