// Offer the hints for the first step that failed, each only when the one before it has been opened.

import { isUntouched } from "./answers.js";
import { built, exercises } from "./catalog.js";
import { all, one } from "./page.js";
import { isCurrent } from "./progress.js";
import { read, update, watch } from "./store.js";

const ANY_STEP = 0; // as in toolcourse.course.settings: a hint for the exercise as a whole

const gradedHere = (id) => Boolean(built) && exercises[id].inPage;

/** Whether there is work whose failing step is not known. The first release's verdicts do not say. */
const needsCheck = (id) => !isUntouched(read(`answer:${id}`)) && !(isCurrent(id) && read(`verdict:${id}`).toFix);

/** The step to hint at, or null to offer every step's hints: when none failed, or the page cannot tell. */
function stepToFix(id) {
  if (!gradedHere(id)) return null;
  const verdict = read(`verdict:${id}`);
  if (!verdict.html || isUntouched(read(`answer:${id}`))) return 1;
  return verdict.toFix?.[0] ?? null;
}

export function stepHints(help) {
  const id = help.dataset.hints;
  const key = `hints:${id}`;

  /** Hints seen for the exercise as a whole covered each of its steps, so they count for each. */
  function seenOf(step) {
    const { seen = 0, steps = {} } = read(key);
    return Math.max(seen, steps[step] ?? 0);
  }

  function markSeen(step, number) {
    const seen = Math.max(seenOf(step), number);
    update(key, step === ANY_STEP ? { seen } : { steps: { ...read(key).steps, [step]: seen } });
  }

  const hints = all(".hint-step", help).map((hint) => [hint, Number(hint.dataset.step), Number(hint.dataset.number)]);
  for (const [hint, step, number] of hints) hint.ontoggle = () => markSeen(step, number);
  watch(() => {
    const toFix = stepToFix(id);
    for (const [hint, step, number] of hints) {
      const applies = step === ANY_STEP || toFix === null || step === toFix;
      hint.hidden = !applies || number > seenOf(step) + 1;
    }
    const followsSteps = gradedHere(id) && hints.some(([, step]) => step !== ANY_STEP);
    one("#check-first").hidden = !(followsSteps && needsCheck(id));
  });
}
