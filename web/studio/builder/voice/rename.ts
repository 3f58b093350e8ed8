import { renamePath } from "../../../../worker/graph/rename.ts";
import type { Tool } from "../../../../worker/graph/tool.ts";
import type { VoiceDocument, VoiceNode } from "../../../../worker/voice/document.ts";
import { renameInTemplates } from "../state/rename-templates.ts";

type Rewrites = Record<string, (value: never) => unknown>;

/** Applies `rewrites[key]` to each defined field of `target` that has a rewrite. */
function rewriteFields<Target extends object>(target: Target, rewrites: Rewrites): Target {
  const entries = Object.entries(target).map(([key, value]) => {
    const rewrite = value === undefined ? undefined : rewrites[key];
    return [key, rewrite ? rewrite(value as never) : value];
  });
  return Object.fromEntries(entries);
}

function createRewrites(fields: string[], rewrite: (value: never) => unknown): Rewrites {
  return Object.fromEntries(fields.map((field) => [field, rewrite]));
}

/** Renames a variable, and rewrites every template, equation, list and map that references it. */
export function renameVariable(document: VoiceDocument, from: string, to: string): VoiceDocument {
  const mapName = (text: string): string => (text === from ? to : text);
  const rewriteTemplates = (value: unknown): unknown => renameInTemplates(value, from, to);
  const rewriteMapKeys = (paths: object): object =>
    Object.fromEntries(Object.entries(paths).map(([key, path]) => [mapName(key), path]));
  const rewriteCondition = (target: { type: string }): object =>
    rewriteFields(target, {
      condition: (source: string) => renamePath(source, from, to, target.type === "equation" ? "equation" : "template"),
    });
  const createListRewriter = (rewrites: Rewrites) => (items: object[]) =>
    items.map((item) => rewriteFields(item, rewrites));

  return rewriteFields(document, {
    settings: (settings: object) =>
      rewriteFields(
        settings,
        createRewrites(["globalPrompt", "language", "errorMessage", "silence"], rewriteTemplates),
      ),
    variables: createListRewriter({
      name: mapName,
      label: rewriteTemplates,
      options: (options: unknown) => (Array.isArray(options) ? options : rewriteTemplates(options)),
    }),
    tools: createListRewriter({
      ...createRewrites(["request", "url", "headers"], rewriteTemplates),
      map: rewriteMapKeys,
    }),
    edges: (edges: { type: string }[]) => edges.map(rewriteCondition),
    nodes: createListRewriter({
      ...createRewrites(
        ["prompt", "firstMessage", "reprompt", "message", "briefing", "filler", "to", "request", "args"],
        rewriteTemplates,
      ),
      ...createRewrites(["extract", "require"], (names: string[]) => names.map(mapName)),
      assign: createListRewriter({ variable: mapName, value: rewriteTemplates }),
      variable: mapName,
      global: rewriteCondition,
      map: rewriteMapKeys,
    }),
  });
}

export function renameToolReferences(document: VoiceDocument, from: Tool["name"], to: Tool["name"]): VoiceDocument {
  const mapName = (text: string): string => (text === from ? to : text);
  const rewrites = { tool: mapName, tools: (names: string[]) => names.map(mapName) };
  return { ...document, nodes: document.nodes.map((node: VoiceNode) => rewriteFields(node, rewrites)) };
}
