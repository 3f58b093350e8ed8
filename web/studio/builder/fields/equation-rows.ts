import { parseEquation } from "../../../../worker/graph/equation/parse.ts";
import { printEquation, printOperand } from "../../../../worker/graph/equation/print.ts";
import {
  type Comparison,
  type Equation,
  isTest,
  type Operand,
  type Test,
} from "../../../../worker/graph/equation/syntax.ts";
import { getSyntaxError } from "./syntax-error.ts";

export interface EquationRow {
  path: string;
  operator: Comparison | Test;
  /** The input text, without quotes. List items are comma-separated. */
  value: string;
  /** The parsed operand that `value` was formatted from. It is printed unchanged until the row is edited. */
  operand?: Operand;
}

export interface EquationRows {
  join: "and" | "or";
  rows: EquationRow[];
}

export const EMPTY_ROW: EquationRow = { path: "", operator: "==", value: "" };

const NON_STRING_TYPES = new Set([undefined, "integer", "number", "boolean", "json"]);

/** Converts `source` to rows. Returns `undefined` if it has a syntax error or nested terms. */
export function toRows(source: string | undefined): EquationRows | undefined {
  if (!source?.trim()) return { join: "and", rows: [EMPTY_ROW] };
  if (getSyntaxError(source, parseEquation)) return undefined;
  const equation = parseEquation(source);
  const terms = "terms" in equation ? equation.terms : [equation];
  const rows = terms.flatMap((term) => toRow(term) ?? []);
  return rows.length === terms.length ? { join: equation.type === "or" ? "or" : "and", rows } : undefined;
}

/** Converts rows to equation source. Rows with an empty `path` are omitted. */
export function fromRows(
  { join, rows }: EquationRows,
  getPathType: (path: string) => string | undefined,
): string | undefined {
  const terms = rows
    .filter((row) => row.path)
    .map(({ path, operator, value, operand }): Equation => {
      const left: Operand = { type: "path", path };
      if (isTest(operator)) return { type: "test", operand: left, operator };
      const isList = operator === "in" || operator === "not_in";
      return { type: "compare", left, operator, right: operand ?? parseOperand(value, getPathType(path), isList) };
    });
  return printEquation({ type: join, terms }) || undefined;
}

function toRow(term: Equation): EquationRow | undefined {
  if (term.type === "test" && term.operand.type === "path") {
    return { path: term.operand.path, operator: term.operator, value: "" };
  }
  if (term.type !== "compare" || term.left.type !== "path") return undefined;
  const { left, operator, right } = term;
  if (right.type === "list" && right.items.some((item) => formatOperand(item).includes(","))) return undefined;
  return { path: left.path, operator, value: formatOperand(right), operand: right };
}

function formatOperand(operand: Operand): string {
  if (operand.type === "list") return operand.items.map(formatOperand).join(", ");
  return operand.type === "literal" ? String(operand.value) : printOperand(operand);
}

/** Parses `input` according to the variable's `type`. For a string type such as `digits`, `007` remains a string. */
function parseOperand(input: string, type: string | undefined, isList = false): Operand {
  const text = input.trim();
  const path = /^\{\{\s*([^{}]+?)\s*\}\}$/.exec(text)?.[1];
  if (path) return { type: "path", path };
  if (isList) {
    const items = text.split(",").filter((item) => item.trim());
    return { type: "list", items: items.map((item) => parseOperand(item, type)) };
  }
  if (NON_STRING_TYPES.has(type) && /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(text))
    return { type: "literal", value: JSON.parse(text) };
  return { type: "literal", value: text.replace(/^["“](.*)["”]$/, "$1") };
}
