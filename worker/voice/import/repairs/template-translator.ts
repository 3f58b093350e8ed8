import { joinPath, splitPath } from "../../../graph/path.ts";
import { getTemplatePaths } from "../../../graph/template/parse.ts";
import { escapeTemplate } from "../../../graph/template/tags.ts";
import { isTimezone } from "../../validator/settings.ts";
import type { Importer } from "../importer.ts";
import type { WorkflowBuilder } from "../workflow-builder.ts";

const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;
const FIELD = /^(\w+)(?:\.[A-Za-z_]\w*|\["[^"\\]*"\])$/;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ .#/[\]-]{0,79}$/u;
const ZONE =
  /(?:^|[_"'])((?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)\/[\w/+-]+|UTC)/;
const FILTERS = new Map(
  Object.entries({
    upcase: "upper",
    downcase: "lower",
    capitalize: "capitalize",
    strip: "trim",
    size: "length",
    json: "tojson",
  }),
);

/** Translates a vendor's placeholders to Callsheet templates. Declares any undeclared name as an input variable. */
export class TemplateTranslator {
  readonly #builder: WorkflowBuilder;
  readonly #importer: Importer;
  readonly #builtIns: Map<string, string[]>;
  readonly #reported = new Set<string>();
  usesClock = false;

  constructor(builder: WorkflowBuilder, importer: Importer) {
    this.#builder = builder;
    this.#importer = importer;
    this.#builtIns = new Map(Object.entries(importer.builtIns ?? {}));
  }

  /**
   * Escapes everything except placeholders, including Jinja-like text. `locals`, such as `secrets`, are not translated.
   */
  translateText(source: string, nodeId: string | undefined, locals: string[] = []): string {
    if (!source.includes("{")) return source;
    if (this.#importer.usesLiquid && source.includes("{%")) {
      const blocks = this.#translateLiquidBlocks(source, nodeId, locals);
      if (blocks !== undefined) return blocks;
      this.#builder.addWarning(
        nodeId,
        "kept-as-text",
        "A Liquid block could not be translated, and is now plain text. Rewrite it in Jinja.",
      );
    }
    return this.#translatePlaceholders(source, nodeId, locals);
  }

  /** Returns the Callsheet paths for a vendor's name: several for a full date and time, none for an invalid name. */
  resolvePaths(rawText: string, nodeId: string | undefined): string[] {
    const name = rawText.trim().replace(/^(initial_context|gathered_context|request_data)\./, "");
    const { variables } = this.#builder;
    if (variables.get(name)) return [this.resolveVariableName(name, nodeId)];
    const builtIn = this.#builtIns.get(name.replace(ZONE, ""));
    if (builtIn) {
      this.usesClock ||= builtIn.some((path) => path.startsWith("now."));
      this.#applyTimezone(name, nodeId);
      return builtIn;
    }
    if (!NAME.test(name)) return [];
    const [root = name, ...rest] = splitPath(name) ?? [];
    const path = joinPath([this.resolveVariableName(String(root), nodeId), ...rest]);
    const variable = variables.get(String(root));
    if (variable && rest.length > 0 && !variable.options && !variable.description) variable.type = "json";
    return [path];
  }

  /** Whether `name` is a vendor built-in that no flow variable shadows. */
  isBuiltIn(name: string): boolean {
    return this.#builtIns.has(name) && !this.#builder.variables.get(name);
  }

  /** Returns the Callsheet name of a vendor's variable, and declares it if necessary. */
  resolveVariableName(raw: string, nodeId: string | undefined): string {
    const { variables } = this.#builder;
    const isNew = !variables.get(raw);
    const name = variables.get(variables.declare(raw))?.name ?? raw;
    if (isNew)
      this.#builder.addWarning(
        nodeId,
        "declared-variable",
        `Variable "${name}" is never assigned, so it was declared as an input. Pass its value at call start.`,
      );
    if (name !== raw.trim() && !this.#reported.has(name)) {
      this.#reported.add(name);
      this.#builder.addWarning(nodeId, "renamed-variable", `Variable "${raw}" was renamed to "${name}".`);
    }
    return name;
  }

  #translatePlaceholders(source: string, nodeId: string | undefined, locals: string[]): string {
    const parts = source.split(PLACEHOLDER);
    return parts
      .map((part, index) => {
        if (index % 2 === 1) return this.#translateExpression(part, nodeId, locals);
        // Escape a trailing `{`, which would otherwise merge with the next placeholder's opening delimiter.
        return index < parts.length - 1 ? escapeTemplate(part).replace(/\{$/, '{{ "{" }}') : escapeTemplate(part);
      })
      .join("");
  }

  #translateExpression(rawText: string, nodeId: string | undefined, locals: string[]): string {
    const inner = rawText.trim();
    if (locals.includes(FIELD.exec(inner)?.[1] ?? "")) return `{{ ${inner} }}`;
    const [name = "", ...filters] = inner.split(/\|+/).map((part) => part.trim());
    const paths = this.resolvePaths(name, nodeId);
    if (paths.length === 0) {
      this.#builder.addWarning(
        nodeId,
        "kept-as-text",
        `{{${inner.slice(0, 60)}}} is not a valid variable reference and was imported as plain text.`,
      );
      return escapeTemplate(`{{${rawText}}}`);
    }
    const filterSuffix = filters.map((filter) => this.#translateFilter(filter, nodeId)).join("");
    return paths.map((path) => `{{ ${path}${filterSuffix} }}`).join(" ");
  }

  #translateFilter(rawText: string, nodeId: string | undefined): string {
    const mappedFilter = FILTERS.get(rawText);
    if (mappedFilter) return ` | ${mappedFilter}`;
    const fallback = /^(?:(?:default|fallback)\s*[:(]\s*["']?|["'])(.*?)["']?\)?$/s.exec(rawText)?.[1];
    // Outside Liquid, the text after `|` is the default value.
    if (fallback !== undefined || !this.#importer.usesLiquid)
      return ` | default(${JSON.stringify(fallback ?? rawText)}, true)`;
    this.#applyTimezone(rawText, nodeId);
    this.#builder.addWarning(
      nodeId,
      "left-out",
      `Unsupported filter "${rawText.slice(0, 60)}" was removed. The value is rendered unfiltered.`,
    );
    return "";
  }

  /**
   * Translates Liquid `if` blocks, which differ from Jinja's only in `elsif`. Returns undefined for any other block.
   */
  #translateLiquidBlocks(source: string, nodeId: string | undefined, locals: string[]): string | undefined {
    const parts = source.split(/\{%-?([^%]*?)-?%\}/);
    const isSupportedTag = (tag: string): boolean =>
      /^\s*(if|elsif|else|endif)\b/.test(tag) && !/\bcontains\b|\|/.test(tag);
    if (!parts.every((part, index) => index % 2 === 0 || isSupportedTag(part))) return undefined;
    const translated = parts.map((part, index) => {
      if (index % 2 === 0) return this.#translatePlaceholders(part, nodeId, locals).replace(/\{$/, '{{ "{" }}');
      const code = part.replace(/"[^"]*"|'[^']*'|\b[A-Za-z_][\w.]*/g, (word) => {
        if (/^(["']|(if|else|endif|and|or|true|false)$)/.test(word)) return word;
        if (word === "elsif") return "elif";
        return /^(nil|null|blank|empty)$/.test(word) ? "none" : (this.resolvePaths(word, nodeId)[0] ?? word);
      });
      return `{%${code}%}`;
    });
    try {
      getTemplatePaths(translated.join(""));
      return translated.join("");
    } catch {
      return undefined;
    }
  }

  #applyTimezone(text: string, nodeId: string | undefined): void {
    const { settings } = this.#builder;
    const zone = ZONE.exec(text)?.[1];
    if (!zone || zone === settings.timezone) return;
    if (!settings.timezone && isTimezone(zone)) settings.timezone = zone;
    else
      this.#builder.addWarning(
        nodeId,
        "changed",
        `Per-expression time zones are unsupported, so the workflow's time zone is used instead of ${zone}.`,
      );
  }
}
