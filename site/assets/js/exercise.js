// The exercise page: the editor, its buttons and the verdict.

import { Answer, isStub } from "./answers.js";
import { built, exercises } from "./catalog.js";
import { Grader } from "./grader.js";
import { address, download, one } from "./page.js";
import { isCurrent, standing } from "./progress.js";
import { read, update, watch } from "./store.js";

const { id, file, stub, taskLines } = JSON.parse(one("#exercise").textContent);
const { createEditor } = await import(address(`${built.folder}editor.js`));
const [button, verdict, earlier] = [one("#check"), one("#verdict"), one("#earlier")];
const tell = (text) => (one("#notice").textContent = text);

one("#starter").hidden = true;
one("#bench").hidden = false;
const answer = new Answer(id, stub);
const editor = createEditor(one("#editor"), {
  source: answer.source,
  task: stub.split("\n").slice(0, taskLines).join("\n"),
  onEdit: save,
  onCheck: check,
});
const grader = new Grader({ warm: true, onStatus: showStatus });
grader.start().catch(() => {}); // the status line says what went wrong, and Check tries again

function showStatus(text, fraction) {
  one("#runtime").textContent = text;
  Object.assign(one("#loading"), { hidden: fraction === undefined, value: fraction ?? 0 });
}

function save(source) {
  if (!answer.save(source)) tell("This browser is not keeping your work. Download it before you leave the page.");
}

function replace(source, notice) {
  const before = editor.source();
  if (source === before) return;
  answer.keep(before);
  editor.show(source);
  tell(isStub(before, stub) ? "" : notice);
  save(source);
}

async function check() {
  if (button.ariaDisabled === "true") return;
  Object.assign(button, { ariaDisabled: "true", textContent: "Checking…" }); // `disabled` would drop the focus
  const source = editor.source();
  try {
    const { score, toFix, html } = await grader.check(id, source);
    tell("");
    save(editor.source()); // which warns again if the browser is keeping nothing
    update(`verdict:${id}`, { source, score, toFix, html, checks: exercises[id].checks });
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
  one("#next").hidden = !finished;
  if (shown === html) return; // or a screen reader would repeat it at every key
  shown = html;
  verdict.innerHTML = html; // the grader has escaped it
}

function listEarlier() {
  const versions = answer.earlier.map(({ source, time }) => new Option(new Date(time).toLocaleString(), source));
  earlier.replaceChildren(new Option("Earlier versions"), ...versions);
  earlier.hidden = !versions.length;
}

button.onclick = check;
one("#reset").onclick = () => replace(stub, "The starting code is back. What you had is under “Earlier versions”.");
one("#save").onclick = () => download(file, editor.source());
earlier.onchange = () => {
  if (earlier.selectedIndex) replace(earlier.value, "That version is back. What you had is under “Earlier versions”.");
};
watch(() => {
  if (answer.refresh()) editor.show(answer.source);
  showVerdict();
  listEarlier();
});
if (answer.outdated) {
  tell("The starting code has changed since you began. Your work is as you left it. Reset shows the new code and keeps a copy of yours.");
}
