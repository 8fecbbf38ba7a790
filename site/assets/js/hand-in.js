// Download the reader's answers as the zip that `course submit` makes.

import { isUntouched } from "./answers.js";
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
    .filter(([, stored]) => !isUntouched(stored))
    .map(([id, { source }]) => [id, source]);
  try {
    const { refusal, file, base64, begun } = await grader.pack(name, Object.fromEntries(answers));
    if (refusal) throw new Error(refusal);
    download(file, Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
    tell(begun === 1 ? `${file} has your work on one exercise.` : `${file} has your work on ${begun} exercises.`);
  } catch (error) {
    tell(`Nothing was downloaded. ${error.message}`);
  }
};
