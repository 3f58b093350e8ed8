export interface Tag {
  kind: "output" | "statement" | "comment" | "raw";
  start: number;
  end: number;
  isClosed: boolean;
  /** The source text between the delimiters. */
  content: string;
}

const RAW_START = /\{%-?\s*raw\s*-?%\}/y;
const RAW_END = /\{%-?\s*endraw\s*-?%\}/g;

/** Returns the tags in `source` with their offsets, which `@huggingface/jinja` does not report. */
export function findTags(source: string): Tag[] {
  const tags: Tag[] = [];
  const opening = /\{[{%#]/g;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    const tag = readRawBlock(source, match.index) ?? readTag(source, match.index);
    tags.push(tag);
    opening.lastIndex = tag.end;
  }
  return tags;
}

/** Replaces each tag in `source` with the result of `rewrite`. An undefined result leaves the tag unchanged. */
export function rewriteTags(source: string, rewrite: (tag: Tag) => string | undefined): string {
  let result = "";
  let position = 0;
  for (const tag of findTags(source)) {
    result += source.slice(position, tag.start) + (rewrite(tag) ?? source.slice(tag.start, tag.end));
    position = tag.end;
  }
  return result + source.slice(position);
}

/** Returns the keyword of a statement tag, such as `if`. */
export function getTagKeyword(tag: Tag): string {
  return /^-?\s*(\w*)/.exec(tag.content)?.[1] ?? "";
}

function readRawBlock(source: string, start: number): Tag | undefined {
  RAW_START.lastIndex = start;
  if (!RAW_START.test(source)) return undefined;
  RAW_END.lastIndex = RAW_START.lastIndex;
  const closing = RAW_END.exec(source);
  const content = source.slice(RAW_START.lastIndex, closing?.index);
  return { kind: "raw", start, end: closing ? RAW_END.lastIndex : source.length, isClosed: closing !== null, content };
}

function readTag(source: string, start: number): Tag {
  const marker = source[start + 1];
  const kind = marker === "{" ? "output" : marker === "%" ? "statement" : "comment";
  const closeIndex =
    kind === "comment"
      ? source.indexOf("#}", start + 2)
      : findClosingDelimiter(source, start + 2, marker === "{" ? "}}" : "%}");
  if (closeIndex < 0) return { kind, start, end: source.length, isClosed: false, content: source.slice(start + 2) };
  return { kind, start, end: closeIndex + 2, isClosed: true, content: source.slice(start + 2, closeIndex) };
}

/**
 * Returns the position of the closing `delimiter`, or -1 if there is none. Skips delimiters inside string and object
 * literals.
 */
function findClosingDelimiter(source: string, startIndex: number, delimiter: string): number {
  let quote: string | undefined;
  let depth = 0;
  for (let index = startIndex; index < source.length; index++) {
    const character = source[index];
    if (quote) {
      if (character === "\\") index++;
      else if (character === quote) quote = undefined;
    } else if (depth <= 0 && source.startsWith(delimiter, index)) return index;
    else if (character === '"' || character === "'") quote = character;
    else if (character === "{") depth++;
    else if (character === "}") depth--;
  }
  return -1;
}

/** Escapes tag delimiters, so that the result renders as exactly `text`. */
export function escapeTemplate(text: string): string {
  return text.replace(/\{(?=[{%#])/g, '{{ "{" }}');
}
