// Download the reader's answers as the zip that `course submit` makes.

import { exercises } from "./catalog.js";
import { Grader } from "./grader.js";
import { download, one } from "./page.js";
import { read, update } from "./store.js";

const form = one("#hand-in");
const tell = (text) => (one("[role=status]", form).textContent = text);
const grader = new Grader({ warm: false, onStatus: tell });

form.hidden = false;
form.student.value = read("student").name ?? "";
form.onsubmit = async (event) => {
  event.preventDefault();
  const name = form.student.value.trim();
  update("student", { name });
  const answers = Object.keys(exercises)
    .map((id) => [id, read(`answer:${id}`)])
    .filter(([, { source, stub }]) => source !== stub)
    .map(([id, { source }]) => [id, source]);
  try {
    const file = `${name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}.zip`;
    download(file, await grader.pack(name, Object.fromEntries(answers)));
    tell(`${file} has your work on ${answers.length} exercise${answers.length === 1 ? "" : "s"}.`);
  } catch (error) {
    tell(`Nothing was downloaded. ${error.message}`);
  }
};
