// A lesson's code cells: edit one, run it after those above, or go back to the original.
// The editor and Python are fetched only when they are first wanted.

import { Answer } from "./answers.js";
import { built } from "./catalog.js";
import { address, all, element, one } from "./page.js";
import { ask, watchStatus } from "./python.js";
import { runButton } from "./run-button.js";
import { watch } from "./store.js";

const button = (textContent, onclick) => element("button", { className: "button", textContent, onclick });

export function start(article) {
  const cells = [];
  all(".cell", article).forEach((box, place) => {
    if (box.dataset.local) explainLocal(box);
    else cells.push(makeCell(box, place + 1, cells));
  });
}

function explainLocal(box) {
  const notebook = box.dataset.cell.split("#")[0];
  const note = element("p", { className: "cell-local" });
  const link = element("a", { href: address("getting-started/"), textContent: "your own copy of the course" });
  const code = (textContent) => element("code", { textContent });
  note.append(`This cell does not run in the page. ${box.dataset.local} In `, link);
  note.append(", run ", code("course lab"), " and open ", code(notebook), ".");
  box.firstElementChild.after(note);
}

function makeCell(box, number, cells) {
  const [listing, ...stored] = box.children;
  const answer = new Answer(box.dataset.cell, one("code", listing).textContent.trimEnd());
  const [bar, frame, output] = ["cell-bar", "editor", "cell-output"].map((className) => element("div", { className }));
  const status = element("span", { role: "status" });
  const tell = (text) => (status.textContent = text);
  const [run, edit, restore] = [button("Run"), button("Edit", startEditing), button("Back to the original", goBack)];
  const toggleRun = runButton(run, runWithThoseAbove);
  let editor; // a promise of it, once it is wanted
  let outputOf = answer.stub; // the code that gave the output on show

  bar.append(run, edit, restore, status, element("small", { textContent: `Cell ${number}` }));
  output.append(...stored);
  box.append(frame, bar, output);

  function openEditor() {
    return (editor ??= import(address(`${built.folder}editor.js`)).then(({ createEditor }) => {
      listing.hidden = edit.hidden = true;
      return createEditor(frame, {
        source: answer.source,
        label: `Cell ${number}`,
        keys: { "Mod-Enter": toggleRun, "Ctrl-Enter": toggleRun },
        onEdit: (source) => tell(answer.save(source) ? "" : "This browser is not keeping your edits."),
      });
    }));
  }

  async function startEditing() {
    (await openEditor()).goTo(1);
    tell("Ctrl+Enter runs. Esc, then Tab, leaves the editor.");
  }

  async function goBack() {
    answer.replace(answer.stub);
    (await openEditor()).show(answer.source);
    output.replaceChildren(...stored);
    outputOf = answer.stub;
    refresh();
    run.focus();
    tell("The original is back. Undo in the editor returns your edit.");
  }

  async function runWithThoseAbove(signal) {
    const wanted = cells.filter((cell) => cell.number <= number);
    const sources = new Map(wanted.map((cell) => [cell.number, cell.answer.source]));
    const numbered = (wantedNumber) => wanted.find((cell) => cell.number === wantedNumber);
    const onOutput = (html, from) => numbered(from).show(html, sources.get(from));
    watchStatus((text) => run.classList.contains("running") && tell(text));
    tell("Running");
    try {
      const { failed, line } = await ask("runCells", [[...sources]], { signal, onOutput });
      for (const cell of wanted) cell.mark(cell.number === failed ? line : 0);
      if (!failed) tell("Done");
      else if (failed === number) tell("This cell raised an error.");
      else tell(`Cell ${failed}, above, raised an error, so this one did not run.`);
    } catch (error) {
      tell(`The run did not finish. ${error.message}`);
    }
  }

  function refresh() {
    restore.hidden = !answer.isBegun && outputOf === answer.stub;
    output.classList.toggle("stale", outputOf !== answer.source);
  }

  if (answer.isBegun) openEditor();
  if (answer.outdated) tell("The lesson has changed this cell since you edited it.");
  watch(() => {
    if (answer.refresh()) openEditor().then(({ show }) => show(answer.source));
    refresh();
  });
  return {
    number,
    answer,
    mark: (line) => (line ? openEditor() : editor)?.then(({ mark }) => mark(line)),
    show(html, source) {
      output.innerHTML = html; // text is escaped, and any markup is what the reader's own code displays
      outputOf = source;
      refresh();
    },
  };
}
