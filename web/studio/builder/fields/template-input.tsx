import { type ReactElement, use, useEffect, useLayoutEffect, useRef, useState } from "react";
import { joinClasses } from "../../ui/classes.ts";
import { useFieldControl } from "../../ui/field.tsx";
import { ReadOnly } from "../../ui/read-only.ts";
import type { CodeEditor, CodeEditorOptions } from "./code-editor.ts";
import { useSuggestions } from "./suggestions.tsx";

type EditorModule = typeof import("./code-editor.ts");

let cachedModule: EditorModule | undefined;

/** Imports CodeMirror, which is a separate chunk. `Builder` preloads it after the canvas renders. */
export async function loadCodeEditor(): Promise<EditorModule> {
  cachedModule ??= await import("./code-editor.ts");
  return cachedModule;
}

export interface TemplateInputProps {
  value: string;
  onChange(value: string): void;
  placeholder?: string;
  multiline?: boolean;
  /** Uses a monospace font and disables spell checking, for URLs and equations. */
  code?: boolean;
  /** Required when rendered outside a `Field`. */
  "aria-label"?: string;
}

/** A template input that autocompletes variable paths after `{{`. */
export function TemplateInput(props: TemplateInputProps): ReactElement {
  const { value, onChange, placeholder, multiline, code } = props;
  const [module, setModule] = useState<EditorModule | "unavailable" | undefined>(cachedModule);
  useEffect(() => {
    if (!module) loadCodeEditor().then(setModule, () => setModule("unavailable"));
  }, [module]);

  const fieldControl = useFieldControl();
  const control = props["aria-label"] ? { "aria-label": props["aria-label"] } : fieldControl;
  const definedAttributes = Object.entries({ ...control, spellcheck: !code, tabindex: 0 }).filter(
    ([, text]) => text !== undefined,
  );
  const attributes = Object.fromEntries(definedAttributes.map(([name, text]) => [name, String(text)]));
  const options = { text: value, onChange, placeholder, multiline, attributes, getSuggestions: useSuggestions() };
  const controlClasses = joinClasses("control", multiline ? "min-h-18" : "min-h-8", code && "font-mono text-xs/5!");

  const isReadOnly = use(ReadOnly);
  if (isReadOnly || module === "unavailable") {
    const textareaClasses = joinClasses(controlClasses, "field-sizing-content resize-none py-1.25");
    return (
      <textarea
        {...control}
        readOnly={isReadOnly}
        className={textareaClasses}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    );
  }
  if (!module)
    return <div className={joinClasses(controlClasses, "py-1.25 whitespace-pre-wrap wrap-anywhere")}>{value}</div>;
  return <CodeEditorHost module={module} options={options} className={controlClasses} />;
}

function CodeEditorHost(props: { module: EditorModule; options: CodeEditorOptions; className: string }): ReactElement {
  const { module, options, className } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<CodeEditor>(undefined);
  useLayoutEffect(() => {
    if (editor.current) editor.current.update(options);
    else if (parent.current) editor.current = module.createCodeEditor(parent.current, options);
  });
  useLayoutEffect(
    () => () => {
      editor.current?.destroy();
      editor.current = undefined;
    },
    [],
  );
  return <div ref={parent} className={joinClasses(className, "px-0! has-aria-invalid:border-danger")} />;
}
