// CodeMirror, in a shadow root: there its styles are objects, which the page's policy allows.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, closeCompletion, completionStatus, selectedCompletion, setSelectedCompletion, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { keywordCompletionSource, schemaCompletionSource, type SQLNamespace } from "@codemirror/lang-sql";
import { bracketMatching, HighlightStyle, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Source } from "../server";
import { h } from "../ui/dom";
import { duckdb, mentions, typedName } from "./language";

const look = EditorView.theme({
  "&": { fontSize: "13.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6", maxHeight: "45vh" },
  ".cm-content": { minHeight: "132px", padding: "12px 0", caretColor: "var(--smew-fg) !important" },
  ".cm-gutters": { minWidth: "36px", justifyContent: "end", border: "0", background: "var(--smew-bg)", color: "var(--smew-muted)" },
  ".cm-placeholder": { color: "var(--smew-muted)" },
  ".cm-tooltip": { overflow: "hidden", border: "1px solid var(--smew-border)", borderRadius: "8px", background: "var(--smew-bg)", boxShadow: "var(--lift)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "5px 10px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--smew-accent)", color: "var(--smew-on-accent)" },
  ".cm-mistake": { borderRadius: "2px", background: "var(--smew-danger-bg)", textDecoration: "underline wavy var(--smew-danger)", textUnderlineOffset: "3px" },
  ".cm-completionDetail": { marginLeft: "12px", fontStyle: "normal", opacity: "0.75" },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: "var(--code-keyword)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: tags.special(tags.string), color: "inherit" },
  { tag: [tags.number, tags.bool], color: "var(--code-number)" },
  { tag: tags.comment, color: "var(--smew-muted)" },
]);

const offer = (label: string, detail: string, boost: number): Completion => ({ label, detail, boost, apply: typedName(label) });

/** Tables, and the columns after `table.` or `alias.`. */
function qualifiedNames(tables: Source[]): CompletionSource {
  const entries = tables.map(({ name, columns }): [string, SQLNamespace] => [
    name.replaceAll(".", "\\."),
    { self: offer(name, "table", 1), children: columns.map((field) => offer(field.name, field.type.toLowerCase(), 2)) },
  ]);
  return schemaCompletionSource({ dialect: duckdb, schema: Object.fromEntries(entries) });
}

/** The columns of the tables that the text names or, until it names one, of them all. */
function bareColumns(tables: Source[]): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[\w.\u00c0-\uffff]*/);
    const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
    if (!word || word.text.includes(".") || (!word.text && !context.explicit) || /String|Comment|Quoted|Number/.test(inside)) return null;
    const named = tables.filter(({ name }) => mentions(context.state.doc.toString(), name));
    const options = (named.length > 0 ? named : tables).flatMap(({ name, columns }) => columns.map((field) => offer(field.name, name, 2)));
    return { from: word.from, options, validFor: /^\w*$/ };
  };
}

/** Nothing is picked when the list opens, so Enter stays a new line. Tab takes the pick, or else the first. */
function acceptOnTab(view: EditorView): boolean {
  if (completionStatus(view.state) === "active" && !selectedCompletion(view.state)) view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

const markMistake = StateEffect.define<DecorationSet>();

const mistake = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((effect) => effect.is(markMistake))?.value ?? (change.docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

export interface Editor {
  element: HTMLElement;
  focus(): void;
  text(): string;
  /** The selection if there is one, or else the whole text; and where that starts. */
  chosen(): { text: string; from: number };
  setText(text: string): void;
  /** Underlines the word at this place until the text changes. With none, it clears the mark. */
  mark(at?: number): void;
}

export function editor(tables: () => Source[], run: () => void, changed: () => void): Editor {
  const element = h("div.editor");
  const root = element.attachShadow({ mode: "open" });
  const sources: CompletionSource[] = [
    (context) => qualifiedNames(tables())(context),
    (context) => bareColumns(tables())(context),
    keywordCompletionSource(duckdb, true),
  ];
  const runKey = { key: "Mod-Enter", run: (view: EditorView) => (closeCompletion(view), run(), true) };
  const extensions = [
    // Tab only accepts a completion, so that it can still leave the editor.
    keymap.of([runKey, { key: "Tab", run: acceptOnTab }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    [duckdb.language, syntaxHighlighting(colours), look, lineNumbers(), EditorView.lineWrapping, mistake],
    [history(), closeBrackets(), bracketMatching(), autocompletion({ override: sources, icons: false, selectOnOpen: false, interactionDelay: 0 })],
    [placeholder("SELECT …"), EditorView.contentAttributes.of({ "aria-label": "SQL" })],
    EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
  ];
  const view = new EditorView({ root, parent: root, extensions });
  const text = () => view.state.doc.toString();

  function chosen(): { text: string; from: number } {
    const { from, to } = view.state.selection.main;
    const selected = view.state.sliceDoc(from, to);
    return selected.trim() ? { text: selected, from } : { text: text(), from: 0 };
  }

  function mark(at?: number): void {
    const end = text().trimEnd().length;
    if (at === undefined || end === 0) return view.dispatch({ effects: markMistake.of(Decoration.none) });
    const place = Math.min(at, end - 1);
    const word = view.state.wordAt(place);
    const { from, to } = word && word.to > place ? word : { from: place, to: place + 1 };
    const marks = Decoration.set(Decoration.mark({ class: "cm-mistake" }).range(from, to));
    view.dispatch({ effects: [markMistake.of(marks), EditorView.scrollIntoView(from)] });
  }

  const setText = (insert: string) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  return { element, text, chosen, mark, setText, focus: () => view.focus() };
}
