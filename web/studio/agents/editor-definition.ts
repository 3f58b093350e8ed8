import { SlidersHorizontal, Wrench, Zap } from "lucide-react";
import { lazy } from "react";
import type { AgentDocument } from "../../../worker/agents/document.ts";
import { defineEditor } from "../builder/editor-definition.ts";
import { createLazyComponent, createLazyModule } from "../builder/lazy-modules.tsx";
import { getAgentEdgeTypes, retypeAgentEdge } from "./edge-rules.ts";
import { RunActions } from "./panel/run-actions.tsx";

const getSchemaModule = createLazyModule(() => import("../../../worker/agents/document.ts"));
const getValidatorModule = createLazyModule(() => import("../../../worker/agents/validator/validate.ts"));
const getRenameModule = createLazyModule(() => import("./rename.ts"));
const getSuggestionsModule = createLazyModule(() => import("./suggestions.ts"));
const AgentNodeForm = createLazyComponent(async () => (await import("./forms/node-form.tsx")).AgentNodeForm);
const AgentEdgeForm = createLazyComponent(async () => (await import("./forms/edge-form.tsx")).AgentEdgeForm);
const AgentToolsTab = createLazyComponent(async () => (await import("./tabs/agent-tools-tab.tsx")).AgentToolsTab);
const TriggersTab = createLazyComponent(async () => (await import("./tabs/triggers-tab.tsx")).TriggersTab);
const SettingsTab = createLazyComponent(async () => (await import("./tabs/settings-tab.tsx")).SettingsTab);

export const agentEditorDefinition = defineEditor<AgentDocument>({
  schema: { parse: (input) => getSchemaModule().agentDocumentSchema.parse(input) },
  palette: [
    { node: { type: "agent", model: "openai/gpt-6-luna" }, description: "A model that answers and uses tools" },
    { node: { type: "tool" }, description: "Call an API, an MCP server or a workflow" },
    { node: { type: "switch", cases: [{ id: "case_1" }] }, description: "Take one of several branches" },
    { node: { type: "merge" }, description: "Join branches again" },
    { node: { type: "start" }, description: "Another place for a run to begin", isStandalone: true },
    { node: { type: "note" }, description: "Explain something to your team", isStandalone: true },
  ],
  NodeForm: AgentNodeForm,
  EdgeForm: AgentEdgeForm,
  getEdgeTypes: getAgentEdgeTypes,
  retypeEdge: retypeAgentEdge,
  hasStart: false,
  hasNotes: false,
  declarations: ["tools"],
  renameNode: (document, from, to) => getRenameModule().renameNodeReferences(document, from, to),
  validate: (document) => getValidatorModule().validateAgents(document),
  getIssueTab: ({ code }) => (code === "no-start" ? undefined : "tools"),
  getSuggestions: (document, node) => getSuggestionsModule().getAgentSuggestions(document, node),
  tabs: [
    { id: "tools", title: "Tools", icon: Wrench, Content: AgentToolsTab },
    { id: "triggers", title: "Triggers", icon: Zap, Content: TriggersTab },
    { id: "settings", title: "Settings", icon: SlidersHorizontal, Content: SettingsTab },
  ],
  disabledDescription: "Only the draft can run.",
  Actions: RunActions,
  RunPanel: lazy(async () => ({ default: (await import("./panel/run-panel.tsx")).RunPanel })),
});
