/** The part of `@huggingface/jinja`'s syntax tree that a template may use. The package exports no types for it. */

type Identifier = { type: "Identifier"; value: string };

export type Call = { type: "CallExpression"; callee: Expression; args: (Expression | KeywordArgument)[] };

type KeywordArgument = { type: "KeywordArgumentExpression"; key: Identifier; value: Expression };

type Slice = { type: "SliceExpression"; start?: Expression; stop?: Expression; step?: Expression };

export type Member = { type: "MemberExpression"; object: Expression; property: Expression | Slice; computed: boolean };

export type Expression =
  | Identifier
  | Call
  | Member
  | { type: "StringLiteral"; value: string }
  | { type: "IntegerLiteral" | "FloatLiteral"; value: number }
  | { type: "ArrayLiteral" | "TupleLiteral"; value: Expression[] }
  | { type: "ObjectLiteral"; value: Map<Expression, Expression> }
  | { type: "UnaryExpression"; operator: { value: string }; argument: Expression }
  | { type: "BinaryExpression"; operator: { value: string }; left: Expression; right: Expression }
  | { type: "FilterExpression"; operand: Expression; filter: Identifier | Call }
  | { type: "TestExpression"; operand: Expression; negate: boolean; test: Identifier }
  | { type: "SelectExpression"; lhs: Expression; test: Expression }
  | { type: "Ternary"; condition: Expression; trueExpr: Expression; falseExpr: Expression };

export type For = {
  type: "For";
  loopvar: Expression;
  iterable: Expression;
  body: Statement[];
  defaultBlock: Statement[];
};

export type Statement =
  | Expression
  | For
  | { type: "If"; test: Expression; body: Statement[]; alternate: Statement[] }
  | { type: "Set"; assignee: Expression; value: Expression | null }
  | { type: "Comment" };
