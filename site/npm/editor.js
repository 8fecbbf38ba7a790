// The code editor. Its colours are in assets/workshop.css.
// It adds no closing quote or bracket and moves no line, so what is typed is what is there.

import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching, codeFolding, foldEffect, foldGutter, foldKeymap, indentUnit, syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

const notTyped = Annotation.define();
const colours = tagHighlighter([
  { tag: tags.keyword, class: "tok-keyword" },
  { tag: tags.string, class: "tok-string" },
  { tag: [tags.number, tags.bool], class: "tok-number" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className), tags.meta], class: "tok-name" },
  { tag: tags.comment, class: "tok-comment" },
]);

// The line that an error names. An edit clears the mark, since the number then no longer holds.
const markLine = StateEffect.define();
const markedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const number = effects.find((effect) => effect.is(markLine))?.value;
    if (number === undefined) return docChanged ? Decoration.none : marks;
    if (number < 1 || number > newDoc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "at-fault" }).range(newDoc.line(number).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * `keys` maps a key, such as "Mod-Enter", to what it does. The page shows an exercise's `task`, so that
 * docstring starts folded. It stays in the file to keep the line numbers.
 */
export function createEditor(parent, { source, label, task = "", keys, onEdit }) {
  const extensions = [
    python(),
    syntaxHighlighting(colours),
    indentUnit.of("    "),
    history(),
    lineNumbers(),
    codeFolding(),
    foldGutter(),
    bracketMatching(),
    markedLine,
    autocompletion({ activateOnTyping: false }),
    keymap.of([
      ...Object.entries(keys).map(([key, action]) => ({ key, run: () => (action(), true) })),
      ...defaultKeymap, ...historyKeymap, ...foldKeymap, indentWithTab,
    ]),
    EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": "keys" }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(notTyped))) onEdit(state.doc.toString());
    }),
  ];
  const view = new EditorView({ parent, doc: source, extensions });

  function foldTask() {
    if (!task.includes("\n") || view.state.sliceDoc(0, task.length) !== task) return;
    const fold = { from: task.indexOf("\n"), to: task.length - '"""'.length };
    view.dispatch({ effects: foldEffect.of(fold), selection: { anchor: Math.min(task.length + 1, view.state.doc.length) } });
  }

  foldTask();
  return {
    source: () => view.state.doc.toString(),
    show(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: notTyped.of(true) });
      foldTask();
    },
    /** Mark a line by its number, or none with 0. */
    mark: (number) => view.dispatch({ effects: markLine.of(number) }),
    goTo(number) {
      const { to } = view.state.doc.line(Math.min(number, view.state.doc.lines));
      view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(to, { y: "center" }) });
      view.focus();
    },
  };
}
