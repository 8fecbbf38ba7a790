// The exercise page: the editor, its buttons, what a run prints and the verdict.

import { Answer } from "./answers.js";
import { built, exercises } from "./catalog.js";
import { listEarlier } from "./earlier.js";
import { offerLoading } from "./load.js";
import { address, download, one } from "./page.js";
import { isCurrent, standing } from "./progress.js";
import { ask, watchStatus } from "./python.js";
import { runButton, stopRunning } from "./run-button.js";
import { read, update, watch } from "./store.js";

const { createEditor } = await import(address(`${built.folder}editor.js`));
const NOT_KEPT = "This browser is not keeping your work. Download it before you leave the page.";

export function start(bench) {
  const { id, file, stub, taskLines } = JSON.parse(one("#exercise").textContent);
  const part = (name) => one(`#${name}`, bench);
  const [button, verdict, printed] = ["check", "verdict", "printed"].map(part);
  const tell = (text) => (part("notice").textContent = text);

  one("#starter").hidden = true;
  bench.hidden = false;
  const answer = new Answer(id, stub);
  const toggleRun = runButton(part("run"), run);
  const editor = createEditor(part("editor"), {
    source: answer.source,
    label: "Your answer",
    task: stub.split("\n").slice(0, taskLines).join("\n"),
    keys: { "Mod-Enter": check, "Ctrl-Enter": check, "Mod-Shift-Enter": toggleRun },
    onEdit(source) {
      markLine(0);
      if (!answer.save(source)) tell(NOT_KEPT);
    },
  });

  function markLine(line) {
    Object.assign(part("line"), { hidden: !line, textContent: `Go to line ${line}`, onclick: () => editor.goTo(line) });
    queueMicrotask(() => editor.mark(line)); // the editor may be in the middle of an edit
  }

  function show(source) {
    editor.show(source);
    markLine(0);
  }

  function replace(source, notice) {
    const hadWork = answer.isBegun;
    if (source === editor.source()) return;
    if (!answer.replace(source)) tell(NOT_KEPT);
    else tell(hadWork ? notice : "");
    show(answer.source);
  }

  async function run(signal) {
    const source = editor.source();
    tell("");
    printed.replaceChildren();
    try {
      const onOutput = (html) => (printed.innerHTML = html); // Python has escaped it
      const { line } = await ask("run", [file, source], { signal, onOutput });
      if (source === editor.source()) markLine(line);
      if (!printed.innerHTML) tell("The file ran, and printed nothing.");
    } catch (error) {
      tell(`The run did not finish. ${error.message}`);
    }
  }

  async function check() {
    if (button.ariaDisabled === "true") return;
    stopRunning(); // or the check would wait for a run that may never end
    Object.assign(button, { ariaDisabled: "true", textContent: "Checking…" }); // `disabled` would drop the focus
    const source = editor.source();
    try {
      const result = await ask("check", [id, source]);
      printed.replaceChildren();
      tell(bench.isConnected && !answer.save(editor.source()) ? NOT_KEPT : "");
      update(`verdict:${id}`, { ...result, source, checks: exercises[id].checks });
      if (source === editor.source()) markLine(result.line);
      verdict.scrollIntoView({ block: "nearest" });
    } catch (error) {
      tell(`Nothing was checked. ${error.message}`);
    } finally {
      Object.assign(button, { ariaDisabled: "false", textContent: "Check" });
    }
  }

  let shown;
  function showVerdict() {
    const { html = "", toFix } = read(`verdict:${id}`);
    verdict.classList.toggle("stale", Boolean(html) && !isCurrent(id));
    const finished = standing(id).status === "passed" || (isCurrent(id) && toFix?.length === 0);
    part("next").hidden = !finished;
    if (shown === html) return; // or a screen reader would repeat it at every key
    shown = html;
    verdict.innerHTML = html; // the grader has escaped it
  }

  button.onclick = check;
  part("reset").onclick = () => replace(stub, "The starting code is back. What you had is under “Earlier versions”.");
  part("save").onclick = () => download(file, editor.source());
  offerLoading(part("load"), tell, id);
  listEarlier(part("earlier"), answer, (source) => {
    replace(source, "That version is back. What you had is under “Earlier versions”.");
  });
  watch(() => {
    if (answer.refresh()) show(answer.source);
    showVerdict();
  });
  if (isCurrent(id)) markLine(read(`verdict:${id}`).line ?? 0);
  if (answer.outdated) {
    tell("The starting code has changed since you began. Your work is as you left it. Reset shows the new code and keeps a copy of yours.");
  }
  watchStatus((text, fraction) => {
    part("runtime").textContent = text;
    Object.assign(part("loading"), { hidden: fraction === undefined, value: fraction ?? 0 });
  });
  ask("prepare", [id]).catch(() => {}); // the status line says what went wrong, and Check tries again
}
