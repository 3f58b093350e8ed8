import { parse, tokenize } from "@huggingface/jinja";
import { memoizeBounded } from "../bounded-cache.ts";
import { SourceError } from "../source-error.ts";
import type { CompileContext } from "./expression.ts";
import { compileBlock, compileOutput, type Executor, type Output } from "./statement.ts";
import type { Expression, Statement } from "./syntax.ts";
import { findTags, getTagKeyword, rewriteTags, type Tag } from "./tags.ts";

export interface Template {
  execute: Executor;
  /** Set when the template is one `{{ expression }}` and nothing else. */
  singleOutput: Output | undefined;
  paths: string[];
}

const MAX_DEPTH = 20;
const MAX_TAG_CHARACTERS = 4_000;
const CLOSING_DELIMITERS = { output: "}}", statement: "%}", comment: "#}", raw: "{% endraw %}" };

/** For each supported statement, the prefix and suffix that are required to parse it in isolation. */
const STATEMENT_WRAPPERS = new Map<string, [string, string]>([
  ["if", ["", "{% endif %}"]],
  ["elif", ["{% if a %}", "{% endif %}"]],
  ["else", ["{% if a %}", "{% endif %}"]],
  ["endif", ["{% if a %}", ""]],
  ["for", ["", "{% endfor %}"]],
  ["endfor", ["{% for a in a %}", ""]],
  ["set", ["", ""]],
]);

export function isPlainText(source: string): boolean {
  return !/\{[{%#]/.test(source);
}

/** Parses a template, with memoization. Throws a `SourceError` whose `position` is the start of the invalid tag. */
export const parseTemplate = memoizeBounded(2_000_000, (source: string): Template => {
  const tags = findTags(source);
  validateStructure(tags);
  try {
    return compileTemplate(source, tags);
  } catch (error) {
    for (const tag of tags) validateTagInIsolation(source, tag);
    throw toSourceError(error, 0);
  }
});

/** Returns the distinct scope paths that `source` references, such as `slot.id`. Throws a `SourceError`. */
export function getTemplatePaths(source: string): string[] {
  return isPlainText(source) ? [] : parseTemplate(source).paths;
}

function compileTemplate(source: string, tags: Tag[]): Template {
  const withoutRaw = tags.some((tag) => tag.kind === "raw") ? rewriteTags(source, quoteRaw) : source;
  // `@huggingface/jinja` strips one trailing newline, so append one to preserve the source.
  const body = parse(tokenize(`${withoutRaw}\n`)).body as Statement[];
  const context: CompileContext = { localNames: new Set(), paths: [], filters: [] };
  const [tag] = tags;
  const isSingleOutput = tag?.kind === "output" && tag.start === 0 && tag.end === source.length;
  const singleOutput = isSingleOutput ? compileOutput(body[0] as Expression, context) : undefined;
  const execute: Executor = singleOutput ? (_, emit) => emit(singleOutput) : compileBlock(body, context);
  return { execute, singleOutput, paths: [...new Set(context.paths)] };
}

function quoteRaw(tag: Tag): string | undefined {
  return tag.kind === "raw" ? `{{ ${JSON.stringify(tag.content)} }}` : undefined;
}

function validateStructure(tags: Tag[]): void {
  const openBlocks: { keyword: string; start: number; hasElse: boolean }[] = [];
  for (const tag of tags) {
    const createError = (message: string): SourceError => new SourceError(message, tag.start);
    if (!tag.isClosed)
      throw createError(
        `Unclosed tag: expected ${CLOSING_DELIMITERS[tag.kind]}. Also check for a missing closing quote`,
      );
    if (tag.kind === "raw" || tag.kind === "comment") continue;
    if (tag.content.length > MAX_TAG_CHARACTERS)
      throw createError(`Tag has ${tag.content.length} characters; the maximum is ${MAX_TAG_CHARACTERS}`);
    if (tag.kind === "output") continue;
    const keyword = getTagKeyword(tag);
    if (!STATEMENT_WRAPPERS.has(keyword))
      throw createError(`Unsupported statement {% ${keyword} %}. Use if, for, set or raw`);
    if (keyword === "set") {
      if (!tag.content.includes("=")) throw createError("Invalid set statement: expected {% set name = value %}");
    } else if (keyword === "if" || keyword === "for") {
      if (openBlocks.push({ keyword, start: tag.start, hasElse: false }) > MAX_DEPTH) {
        throw createError(`Block nesting exceeds the maximum depth of ${MAX_DEPTH}`);
      }
    } else {
      const block = keyword.startsWith("end") ? openBlocks.pop() : openBlocks.at(-1);
      const isMatchingBlock = keyword.startsWith("end")
        ? keyword === `end${block?.keyword}`
        : !block?.hasElse && (keyword === "else" || block?.keyword === "if");
      if (!block || !isMatchingBlock) throw createError(`Unexpected {% ${keyword} %}: no open block matches it`);
      block.hasElse ||= keyword === "else";
    }
  }
  const unclosed = openBlocks.pop();
  if (unclosed) throw new SourceError(`Unclosed block: expected {% end${unclosed.keyword} %}`, unclosed.start);
}

function validateTagInIsolation(source: string, tag: Tag): void {
  const [prefix, suffix] = (tag.kind === "statement" && STATEMENT_WRAPPERS.get(getTagKeyword(tag))) || ["", ""];
  const isolatedSource = prefix + source.slice(tag.start, tag.end) + suffix;
  try {
    compileTemplate(isolatedSource, findTags(isolatedSource));
  } catch (error) {
    throw toSourceError(error, tag.start, source.slice(tag.start, tag.end));
  }
}

/** Replaces the messages of `@huggingface/jinja`, which refer to its internal token types. */
function toSourceError(error: unknown, position: number, tag = "This template"): SourceError {
  if (error instanceof SourceError) return new SourceError(error.message, position);
  const excerpt = tag.length > 60 ? `${tag.slice(0, 60)}…` : tag;
  return new SourceError(
    `${excerpt} has invalid syntax. Write a path or an expression, such as {{ name | upper }}`,
    position,
  );
}
