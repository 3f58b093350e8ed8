import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, MatchDecorator, placeholder, tooltips, ViewPlugin } from "@codemirror/view";
import type { Suggestion } from "./suggestions.tsx";

export interface CodeEditorOptions {
  text: string;
  placeholder?: string;
  multiline?: boolean;
  attributes: Record<string, string>;
  getSuggestions(): Suggestion[];
  onChange(text: string): void;
}

export interface CodeEditor {
  update(options: CodeEditorOptions): void;
  destroy(): void;
}

const externalChange = Annotation.define<true>();

const tagMatcher = new MatchDecorator({
  regexp: /\{\{[^{}]*\}\}|\{%.*?%\}/g,
  decoration: Decoration.mark({ class: "cm-tag" }),
});

const tagHighlighter = ViewPlugin.define(
  (view) => ({
    marks: tagMatcher.createDeco(view),
    update(update) {
      this.marks = tagMatcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit", flex: "1", maxHeight: "22rem" },
  ".cm-content": { padding: "6px 0", caretColor: "var(--color-ink)", minHeight: "inherit" },
  // Offsets the container's 1px border, which the inherited height includes.
  "&": { marginBlock: "-1px" },
  "&, & .cm-scroller": { minHeight: "inherit" },
  ".cm-line": { padding: "0 10px" },
  ".cm-placeholder": { color: "var(--color-muted)", opacity: "0.9", display: "inline" },
  ".cm-tag": { color: "var(--color-accent)", background: "var(--color-accent-soft)", borderRadius: "3px" },
  ".cm-tooltip.cm-tooltip-autocomplete": {
    border: "1px solid var(--color-line)",
    borderRadius: "8px",
    background: "var(--color-raised)",
    boxShadow: "var(--shadow-float)",
    padding: "4px",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "inherit", maxHeight: "14rem", maxWidth: "20rem" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "5px 8px", borderRadius: "6px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--color-sunken)",
    color: "var(--color-ink)",
  },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "600" },
  ".cm-completionDetail": { color: "var(--color-muted)", fontStyle: "normal", fontSize: "12px", marginLeft: "10px" },
});

/** Inserts the completion's path, and appends `}}` unless the tag is already closed. */
function insertPath(view: EditorView, { label }: Completion, from: number, to: number): void {
  const { state } = view;
  const line = state.doc.lineAt(to);
  const after = state.sliceDoc(to, line.to);
  const closing = /^[^{}]*\}\}/.test(after) ? "" : state.sliceDoc(from - 1, from) === " " ? " }}" : "}}";
  const insert = label + closing;
  view.dispatch({
    changes: { from, to, insert },
    selection: { anchor: from + insert.length },
    userEvent: "input.complete",
  });
}

function completePaths(context: CompletionContext, getSuggestions: () => Suggestion[]): CompletionResult | null {
  const match = context.matchBefore(/\{\{\s*[\w.]*/);
  if (!match) return null;
  const options = getSuggestions().map(({ path, type, description }) => ({
    label: path,
    detail: [type, description].filter(Boolean).join(" · "),
    boost: path.includes(".") ? 0 : 1,
    apply: insertPath,
  }));
  return { from: match.to - match.text.replace(/^\{\{\s*/, "").length, options, validFor: /^[\w.]*$/ };
}

export function createCodeEditor(parent: HTMLElement, initial: CodeEditorOptions): CodeEditor {
  let options = initial;
  const attributesCompartment = new Compartment();
  const buildAttributeExtensions = (): Extension => [
    EditorView.contentAttributes.of(options.attributes),
    options.placeholder ? placeholder(options.placeholder) : [],
  ];
  const state = EditorState.create({
    doc: options.text,
    extensions: [
      history(),
      autocompletion({
        icons: false,
        activateOnTypingDelay: 0,
        interactionDelay: 0,
        override: [(context) => completePaths(context, options.getSuggestions)],
      }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        {
          key: "Enter",
          run: (view) => !options.multiline || insertNewline(view),
          shift: (view) => !options.multiline || insertNewline(view),
        },
        ...standardKeymap,
        ...historyKeymap,
      ]),
      EditorView.clipboardInputFilter.of((text) => (options.multiline ? text : text.trim().replace(/\s*\n\s*/g, " "))),
      EditorView.lineWrapping,
      EditorView.updateListener.of((update) => {
        const isUserEdit =
          update.docChanged && !update.transactions.some((change) => change.annotation(externalChange));
        if (isUserEdit) options.onChange(update.state.doc.toString());
      }),
      tooltips({ position: "fixed" }),
      tagHighlighter,
      theme,
      attributesCompartment.of(buildAttributeExtensions()),
    ],
  });
  const view = new EditorView({ parent, state });
  return {
    update(next) {
      const serializeAttributes = ({ attributes, placeholder }: CodeEditorOptions): string =>
        JSON.stringify([attributes, placeholder]);
      const haveAttributesChanged = serializeAttributes(next) !== serializeAttributes(options);
      options = next;
      if (haveAttributesChanged)
        view.dispatch({ effects: attributesCompartment.reconfigure(buildAttributeExtensions()) });
      if (view.state.toText(next.text).eq(view.state.doc)) return;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: next.text },
        annotations: [externalChange.of(true), Transaction.addToHistory.of(false)],
      });
    },
    destroy: () => view.destroy(),
  };
}
