// The code editor. Its colours are in assets/course.css.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching, codeFolding, foldEffect, foldGutter, foldKeymap, indentOnInput, indentUnit, syntaxHighlighting,
} from "@codemirror/language";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

const notTyped = Annotation.define();
const colours = tagHighlighter([
  { tag: tags.keyword, class: "tok-keyword" },
  { tag: tags.string, class: "tok-string" },
  { tag: [tags.number, tags.bool], class: "tok-number" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className), tags.meta], class: "tok-name" },
  { tag: tags.comment, class: "tok-comment" },
]);

/** The page shows the task, so that docstring starts folded. It stays in the file to keep the line numbers. */
export function createEditor(parent, { source, task, onEdit, onCheck }) {
  const run = () => (onCheck(), true);
  const extensions = [
    python(),
    syntaxHighlighting(colours),
    indentUnit.of("    "),
    indentOnInput(),
    history(),
    lineNumbers(),
    codeFolding(),
    foldGutter(),
    bracketMatching(),
    closeBrackets(),
    autocompletion({ activateOnTyping: false }),
    keymap.of([
      { key: "Mod-Enter", run },
      { key: "Ctrl-Enter", run },
      ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...foldKeymap, indentWithTab,
    ]),
    EditorView.contentAttributes.of({ "aria-label": "Your answer", "aria-describedby": "keys" }),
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
  };
}
