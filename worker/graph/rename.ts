import { getTagKeyword, rewriteTags } from "./template/tags.ts";

const STRING_OR_NAME = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[A-Za-z_]\w*/gs;
const STRING_OR_PATH = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[“„][^“”"]*[“”"]|‘[^’]*’|(\{\{\s*)(\w+)([^{}]*\}\})/gs;

/**
 * Renames the variable or node `from` to `to` wherever it is the root of a path, and preserves all other source text.
 * Skips string literals, properties, filters and loop variables. `source` may be syntactically incomplete.
 */
export function renamePath(
  source: string,
  from: string,
  to: string,
  kind: "template" | "equation" = "template",
): string {
  if (!source.includes(from)) return source;
  if (kind === "template") return renameInTemplate(source, from, to);
  return source.replace(STRING_OR_PATH, (match, open, root, rest) => (root === from ? open + to + rest : match));
}

function renameInTemplate(source: string, from: string, to: string): string {
  // Scope stack (the template, then each open loop): whether a local variable shadows `from` in that scope.
  const shadowedByScope = [false];
  return rewriteTags(source, (tag) => {
    if (tag.kind === "comment" || tag.kind === "raw") return undefined;
    const keyword = tag.kind === "statement" ? getTagKeyword(tag) : "";
    const tagSource = source.slice(tag.start, tag.end);
    const head = (keyword === "for" ? /^.*?\sin\b/s : keyword === "set" ? /^[^=]*=/ : /^/).exec(tagSource)?.[0] ?? "";
    const isShadowed = shadowedByScope.at(-1) === true;
    const isBinding = head.split(/\W+/).includes(from);
    if (keyword === "for") shadowedByScope.push(isShadowed || isBinding);
    if (keyword === "set" && isBinding) shadowedByScope[shadowedByScope.length - 1] = true;
    if (keyword === "endfor" && shadowedByScope.length > 1) shadowedByScope.pop();
    return isShadowed ? undefined : head + renameInExpression(tagSource.slice(head.length), from, to);
  });
}

function renameInExpression(code: string, from: string, to: string): string {
  return code.replace(STRING_OR_NAME, (token: string, offset: number) => {
    if (token !== from) return token;
    const isFieldOrFilter = /([.|]|\bis(\s+not)?)$/.test(code.slice(0, offset).trimEnd());
    const isCallOrKeyword = /^\s*(\(|=(?!=))/.test(code.slice(offset + token.length));
    return isFieldOrFilter || isCallOrKeyword ? token : to;
  });
}
