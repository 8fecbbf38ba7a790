// Download the reader's answers as a zip to hand in, or load such a zip.

import { isUntouched } from "./answers.js";
import { exercises } from "./catalog.js";
import { offerLoading } from "./load.js";
import { download, one } from "./page.js";
import { ask, watchStatus } from "./python.js";
import { read, update } from "./store.js";

export function start(form) {
  const tell = (text) => (one("[role=status]", form).textContent = text);
  watchStatus(tell);
  offerLoading(one("#load"), tell);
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
      const { refusal, file, base64, begun } = await ask("pack", [name, Object.fromEntries(answers)]);
      if (refusal) throw new Error(refusal);
      download(file, Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
      tell(begun === 1 ? `${file} has your work on one exercise.` : `${file} has your work on ${begun} exercises.`);
    } catch (error) {
      tell(`Nothing was downloaded. ${error.message}`);
    }
  };
}
