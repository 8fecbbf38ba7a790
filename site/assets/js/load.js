// Load answers from a hand-in zip or from one file. A stub replaces nothing, and what is replaced is kept.

import { Answer, isStub } from "./answers.js";
import { element } from "./page.js";
import { ask } from "./python.js";

const LARGEST = 50_000_000; // as in toolcourse.bundles.unpacking, which refuses a byte more

/** `id` is the exercise that a file answers if it does not say. */
export function offerLoading(button, tell, id = "") {
  const chooser = element("input", { type: "file", accept: ".zip,.py,.txt" });
  button.onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files;
    try {
      tell(`Reading ${file.name}`);
      const { refusal, answers } = await ask("unpack", [file.name, await file.slice(0, LARGEST + 1).arrayBuffer(), id]);
      if (refusal) throw new Error(refusal);
      tell(answers.length ? takeIn(answers) : `${file.name} has only starting code, so nothing was changed.`);
    } catch (error) {
      tell(`Nothing was loaded. ${error.message}`);
    }
    chooser.value = ""; // so that the same file can be chosen again
  };
}

function takeIn(answers) {
  const [loaded, replaced, same, refused] = [[], [], [], []];
  for (const { id, stub, source } of answers) {
    const answer = new Answer(id, stub);
    const list = answer.isBegun ? replaced : loaded;
    if (isStub(source, answer.source)) same.push(id);
    else (answer.replace(source) ? list : refused).push(id);
  }
  return [
    [loaded, (ids) => `Loaded: ${ids}.`],
    [replaced, (ids) => `Loaded, with what you had kept under “Earlier versions”: ${ids}.`],
    [same, (ids) => `Already here: ${ids}.`],
    [refused, (ids) => `Not loaded, because this browser would not keep them: ${ids}.`],
  ]
    .filter(([ids]) => ids.length)
    .map(([ids, sentence]) => sentence(ids.join(", ")))
    .join(" ");
}
