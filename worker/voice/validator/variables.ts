import { createErrorIssue, createWarningIssue, type IssueLocation, parseSource } from "../../graph/checks/sources.ts";
import { validateUniqueNames } from "../../graph/checks/structure.ts";
import type { Issue } from "../../graph/issue.ts";
import { getPathRoot, splitPath } from "../../graph/path.ts";
import type { Variable } from "../variable.ts";
import type { DocumentIndex } from "./document-index.ts";
import { BUILT_INS, LOCAL_NAMES, RESERVED_NAMES } from "./reserved-names.ts";
import { collectVariableUsages, type VariableUsage } from "./variable-usage.ts";

interface SymbolTable {
  declared: Map<string, Variable>;
  written: Set<string>;
  /** The names of the variables that are read. Populated by `validateUsage`. */
  read: Set<string>;
}

/**
 * Checks that every template and equation parses, and references only variables that are declared and can be assigned a
 * value.
 */
export function validateVariables(documentIndex: DocumentIndex): Issue[] {
  const { variables = [] } = documentIndex.document;
  const usages = collectVariableUsages(documentIndex);
  const symbols: SymbolTable = {
    declared: new Map(variables.map((variable) => [variable.name, variable])),
    written: new Set(usages.flatMap((usage) => usage.writes)),
    read: new Set(),
  };
  return [
    ...validateUniqueNames(
      "variables",
      variables.map(({ name }) => name),
    ),
    ...usages.flatMap((usage) => validateUsage(usage, symbols)),
    ...[...symbols.declared.keys()].flatMap((name) => validateDeclaration(name, symbols)),
  ];
}

/** Validates the variable usage of one document element. Reports each name at most once. */
function validateUsage({ subject: location, sources, writes }: VariableUsage, symbols: SymbolTable): Issue[] {
  const issues = new Map<string, Issue>();
  for (const source of sources) {
    const { paths, issue } = parseSource(location, source);
    if (issue) issues.set(`in ${source.field}`, issue);
    for (const path of paths) {
      const name = getPathRoot(path);
      const variable = symbols.declared.get(name);
      symbols.read.add(name);
      if (!variable && !isProvided(path, source.localNames)) issues.set(name, createUndeclaredIssue(location, path));
      if (variable && source.kind === "equation" && !canGetValue(variable, symbols)) {
        const message = `${location.name} tests variable "${name}", which is never assigned. Extract, set or map it, mark it as an input, or set a default.`;
        issues.set(name, createErrorIssue(location, "no-extractor", message));
      }
    }
  }
  for (const name of writes) if (!symbols.declared.has(name)) issues.set(name, createUndeclaredIssue(location, name));
  return [...issues.values()];
}

function isProvided(path: string, localNames: string[] = []): boolean {
  const [root, field] = (splitPath(path) ?? []).map(String);
  if (root === undefined) return false;
  if (localNames.includes(root)) return root !== "secrets" || field !== undefined;
  return field === undefined ? BUILT_INS.has(root) : BUILT_INS.get(root)?.includes(field) === true;
}

function canGetValue(variable: Variable, { written }: SymbolTable): boolean {
  return Boolean(variable.input || variable.public) || variable.default !== undefined || written.has(variable.name);
}

function createUndeclaredIssue(location: IssueLocation, path: string): Issue {
  const name = getPathRoot(path);
  const fields = BUILT_INS.get(name);
  const advice = fields
    ? `The built-in ${name} has only ${fields.join(", ")}.`
    : (LOCAL_NAMES.get(name) ?? "Declare it under Variables, or correct the name.");
  return createErrorIssue(
    location,
    "undeclared-variable",
    `${location.name} references the undeclared variable "${fields ? path : name}". ${advice}`,
  );
}

function validateDeclaration(name: string, { written, read }: SymbolTable): Issue[] {
  const location = { name };
  if (RESERVED_NAMES.has(name))
    return [createErrorIssue(location, "reserved-name", `"${name}" is a reserved name. Rename the variable.`)];
  if (written.has(name) || read.has(name)) return [];
  return [createWarningIssue(location, "unused-variable", `Variable "${name}" is unused. Reference it or delete it.`)];
}
