import type { Equation, Operand } from "./syntax.ts";

/** Serializes `equation` to source text that round-trips through `parseEquation`. */
export function printEquation(equation: Equation): string {
  switch (equation.type) {
    case "and":
    case "or":
      return equation.terms.map(printTerm).join(` ${equation.type} `);
    case "not":
      return `not ${printTerm(equation.term)}`;
    case "compare":
      return `${printOperand(equation.left)} ${equation.operator} ${printOperand(equation.right)}`;
    case "test":
      return `${printOperand(equation.operand)} ${equation.operator}`;
  }
}

export function printOperand(operand: Operand): string {
  if (operand.type === "path") return `{{${operand.path}}}`;
  if (operand.type === "list") return `[${operand.items.map(printOperand).join(", ")}]`;
  const { value } = operand;
  return typeof value === "string" ? `"${value.replace(/["\\]/g, "\\$&")}"` : String(value);
}

function printTerm(term: Equation): string {
  return term.type === "and" || term.type === "or" ? `(${printEquation(term)})` : printEquation(term);
}
