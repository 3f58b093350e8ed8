import type { AgentDocument } from "../document.ts";

export function buildParallelResearchDocument(model: string): AgentDocument {
  return {
    format: 1,
    kind: "agent",
    nodes: [
      { id: "start", type: "start", label: "Question", position: { x: 180, y: 0 } },
      {
        id: "benefits",
        type: "agent",
        label: "The case for",
        model,
        system: "List the strongest evidence in favour of the idea you are given. Say how sure you are of each point.",
        position: { x: 0, y: 180 },
      },
      {
        id: "risks",
        type: "agent",
        label: "The case against",
        model,
        system: "List the main risks and costs of the idea you are given. Say how sure you are of each point.",
        position: { x: 360, y: 180 },
      },
      { id: "findings", type: "merge", label: "Findings", position: { x: 180, y: 380 } },
      {
        id: "editor",
        type: "agent",
        label: "Editor",
        model,
        system: "Weigh the findings you are given, and answer this in one paragraph: {{ start.text }}",
        position: { x: 180, y: 560 },
      },
    ],
    edges: [
      { from: "start", to: "benefits", type: "parallel" },
      { from: "start", to: "risks", type: "parallel" },
      { from: "benefits", to: "findings", type: "parallel" },
      { from: "risks", to: "findings", type: "parallel" },
      { from: "findings", to: "editor", type: "parallel" },
    ],
  };
}
