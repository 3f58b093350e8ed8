import { memoizeBounded } from "../bounded-cache.ts";
import { LIMITS } from "../limits.ts";
import { SourceError } from "../source-error.ts";
import { type Comparison, type Equation, isTest, OPERATORS_BY_ALIAS, type Operand, type Test } from "./syntax.ts";
import { type Token, tokenize } from "./tokens.ts";

const MAX_OPERATOR_TOKENS = 3;

/**
 * Parses an equation. Throws a `SourceError` for invalid syntax. Results are cached and shared, so callers must not
 * mutate them.
 */
export const parseEquation = memoizeBounded(1_000_000, (source: string): Equation => {
  const limit = LIMITS.equationCharacters;
  if (source.length > limit)
    throw new SourceError(`The equation has ${source.length} characters; the maximum is ${limit} characters`, limit);
  return new Parser(source).parse();
});

/** Returns the distinct paths that `equation` references. */
export function getEquationPaths(equation: Equation): string[] {
  return [...new Set(collectPaths(equation))];
}

function collectPaths(node: Equation | Operand): string[] {
  switch (node.type) {
    case "and":
    case "or":
      return node.terms.flatMap(collectPaths);
    case "not":
      return collectPaths(node.term);
    case "compare":
      return [...collectPaths(node.left), ...collectPaths(node.right)];
    case "test":
      return collectPaths(node.operand);
    case "list":
      return node.items.flatMap(collectPaths);
    case "path":
      return [node.path];
    case "literal":
      return [];
  }
}

class Parser {
  readonly #source: string;
  readonly #tokens: Token[];
  readonly #depths = { parentheses: 0, negations: 0 };
  #index = 0;

  constructor(source: string) {
    this.#source = source;
    this.#tokens = tokenize(source);
  }

  parse(): Equation {
    if (this.#tokens.length === 0) throw new SourceError("The equation is empty. Write one such as {{age}} >= 18", 0);
    const equation = this.#parseExpression();
    if (this.#peekToken().kind !== "end") throw this.#createSyntaxError('"and", "or" or the end');
    return equation;
  }

  #parseExpression(): Equation {
    return this.#parseLogicalChain("or", "||", () => this.#parseLogicalChain("and", "&&", () => this.#parseTerm()));
  }

  #parseLogicalChain(type: "and" | "or", symbol: string, parseTerm: () => Equation): Equation {
    const first = parseTerm();
    const terms = [first];
    while (this.#acceptToken(type, symbol)) terms.push(parseTerm());
    return terms.length === 1 ? first : { type, terms };
  }

  #parseTerm(): Equation {
    const { start } = this.#peekToken();
    if (this.#acceptToken("not", "!"))
      return { type: "not", term: this.#parseNested("negations", start, () => this.#parseTerm()) };
    if (!this.#acceptToken("(")) return this.#parseCondition();
    const inner = this.#parseNested("parentheses", start, () => this.#parseExpression());
    if (!this.#acceptToken(")")) throw this.#createSyntaxError("a closing )");
    return inner;
  }

  #parseNested(kind: "parentheses" | "negations", start: number, parseInner: () => Equation): Equation {
    if (++this.#depths[kind] > LIMITS.equationDepth) {
      throw new SourceError(`The equation has ${kind} nested more than ${LIMITS.equationDepth} deep`, start);
    }
    const inner = parseInner();
    this.#depths[kind]--;
    return inner;
  }

  #parseCondition(): Equation {
    const left = this.#parseOperand();
    const operator = this.#parseOperator();
    if (operator === undefined) {
      if (left.type === "literal" && typeof left.value === "boolean") {
        return { type: "test", operand: left, operator: "is_true" };
      }
      throw this.#createSyntaxError("an operator, such as ==, contains, exists or is_true");
    }
    if (isTest(operator)) return { type: "test", operand: left, operator };
    return { type: "compare", left, operator, right: this.#parseOperand() };
  }

  #parseOperator(): Comparison | Test | undefined {
    for (let tokenCount = MAX_OPERATOR_TOKENS; tokenCount > 0; tokenCount--) {
      const tokens = this.#tokens.slice(this.#index, this.#index + tokenCount);
      const operator =
        tokens.every(isWordOrSymbol) && OPERATORS_BY_ALIAS.get(tokens.map((token) => token.value).join("_"));
      if (!operator) continue;
      this.#index += tokens.length;
      return operator;
    }
    return undefined;
  }

  #parseOperand(): Operand {
    if (!this.#acceptToken("[")) return this.#parseScalar();
    const items: Operand[] = [];
    while (!this.#acceptToken("]")) {
      items.push(this.#parseScalar());
      if (this.#acceptToken("]")) break;
      if (!this.#acceptToken(",")) throw this.#createSyntaxError("a comma or a closing ]");
    }
    return { type: "list", items };
  }

  #parseScalar(): Operand {
    const operand = toOperand(this.#peekToken());
    if (!operand) throw this.#createSyntaxError("a {{variable}}, a number, true, false or a string in quotes");
    this.#index++;
    return operand;
  }

  #peekToken(): Token {
    const end = this.#source.length;
    return this.#tokens[this.#index] ?? { kind: "end", value: "", start: end, end };
  }

  #acceptToken(...values: string[]): boolean {
    const token = this.#peekToken();
    if (!isWordOrSymbol(token) || !values.includes(token.value)) return false;
    this.#index++;
    return true;
  }

  #createSyntaxError(expected: string): SourceError {
    const { kind, start, end } = this.#peekToken();
    const actual = kind === "end" ? "the equation ends" : `found ${this.#source.slice(start, end)}`;
    return new SourceError(`Expected ${expected}, but ${actual}`, start);
  }
}

function isWordOrSymbol(token: Token): boolean {
  return token.kind === "word" || token.kind === "symbol";
}

function toOperand({ kind, value }: Token): Operand | undefined {
  if (kind === "path") return { type: "path", path: value };
  if (kind === "text") return { type: "literal", value };
  if (kind === "number") return { type: "literal", value: Number(value) };
  if (kind === "word" && (value === "true" || value === "false")) return { type: "literal", value: value === "true" };
  return undefined;
}
