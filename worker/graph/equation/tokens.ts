import { splitPath } from "../path.ts";
import { SourceError } from "../source-error.ts";

export interface Token {
  kind: "path" | "text" | "number" | "word" | "symbol" | "end";
  /** The token text. Lowercase for a `word`. Excludes the braces of a `path` and the quotes of a `text`. */
  value: string;
  start: number;
  end: number;
}

const PATTERNS: [Token["kind"], RegExp][] = [
  ["path", /\{\{([^{}]*)\}\}/y],
  ["text", /"((?:\\.|[^"\\])*)"/sy],
  ["text", /'((?:\\.|[^'\\])*)'/sy],
  ["text", /[“”„]((?:\\.|[^“”"\\])*)[“”"]/sy],
  // An apostrophe inside a word does not terminate the string literal.
  ["text", /[‘’]((?:\\.|[‘’'](?=\p{L})|[^‘’'\\])*)[‘’'](?!\p{L})/suy],
  ["number", /([+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)(?![\w:./-])/iy],
  ["word", /([a-z_]\w*)/iy],
  ["symbol", /([=!]==?|[<>]=|<>|&&|\|\||[=<>!≠≥≤()[\],])/y],
];

const PATH = /^[A-Za-z_]\w*(?:\.[\p{L}\p{N}_$@-]+|\[[^\]]*\])*$/u;

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  while (position < source.length) {
    if (/[\s\u200b]/.test(source.charAt(position))) {
      position++;
      continue;
    }
    const token = readToken(source, position);
    tokens.push(token);
    position = token.end;
  }
  return tokens;
}

function readToken(source: string, start: number): Token {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    const lexeme = pattern.exec(source)?.[1];
    if (lexeme !== undefined)
      return { kind, value: parseTokenValue(kind, lexeme, start), start, end: pattern.lastIndex };
  }
  throw new SourceError(describeUnexpectedCharacter(source.charAt(start)), start);
}

function parseTokenValue(kind: Token["kind"], lexeme: string, start: number): string {
  if (kind === "word") return lexeme.toLowerCase();
  if (kind === "text") return lexeme.replace(/\\(["'“”‘’\\])/g, "$1");
  if (kind === "number" && !Number.isFinite(Number(lexeme)))
    throw new SourceError(`Numeric literal ${lexeme} is out of range`, start);
  if (kind !== "path") return lexeme;
  const path = lexeme.trim();
  if (PATH.test(path) && splitPath(path)) return path;
  throw new SourceError("Expected a variable or a path between {{ and }}, such as {{slot.time}}", start);
}

function describeUnexpectedCharacter(character: string): string {
  if (character === "{") return "Write a variable as {{name}}, with two braces on each side";
  if (/["'“”„‘’]/.test(character)) return "String literal has no closing quote";
  if (/\d/.test(character))
    return 'Invalid numeric literal. Put quotes around a date, a time or another string, such as "9:00"';
  return `Unexpected character ${character} in the equation`;
}
