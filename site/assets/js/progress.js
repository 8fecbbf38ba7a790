// Show how far the reader has got: in the menu, in lists of contents and in the overview.

import { isUntouched } from "./answers.js";
import { built, exercises } from "./catalog.js";
import { address, all, one } from "./page.js";
import { tally } from "./quiz.js";
import { read, watch } from "./store.js";

/** A verdict holds only for the answer and the checks that gave it. */
export function isCurrent(id) {
  const { source, checks } = read(`verdict:${id}`);
  return checks === exercises[id].checks && source === read(`answer:${id}`).source;
}

export function standing(id) {
  if (isUntouched(read(`answer:${id}`))) return { status: "new", score: 0 };
  if (!isCurrent(id)) return { status: "started", score: 0, label: "Not checked" };
  const { points } = exercises[id];
  const { score } = read(`verdict:${id}`);
  return score === points
    ? { status: "passed", score, label: `Passed, ${score} of ${points}` }
    : { status: "started", score, label: `${score} of ${points}` };
}

export function showProgress() {
  const ids = new Map(Object.entries(exercises).map(([id, { url }]) => [address(url), id]));
  const links = all("a.md-nav__link, .contents a").filter((link) => ids.has(link.href));
  const badges = all(".standing").map((badge) => [badge, badge.textContent]);
  watch(() => {
    for (const link of links) link.dataset.status = standing(ids.get(link.href)).status;
    for (const [badge, untouched] of badges) {
      const { exercise, quiz } = badge.dataset;
      const { status, label } = exercise ? standing(exercise) : tally(quiz.split(" "));
      badge.dataset.status = status;
      badge.textContent = label ?? untouched;
    }
    if (built && one("#summary")) summarise(one("#summary"));
  });
}

function summarise(summary) {
  const here = Object.entries(exercises)
    .filter(([, { inPage }]) => inPage)
    .map(([id, facts]) => ({ id, ...facts, ...standing(id) }));
  const total = (field) => here.reduce((sum, each) => sum + each[field], 0);
  const left = here.filter(({ status }) => status !== "passed");
  one("#total").textContent =
    `You have passed ${here.length - left.length} of the ${here.length} exercises that run in the page, ` +
    `and earned ${total("score")} of their ${total("points")} points.`;
  Object.assign(one("progress", summary), { max: total("points"), value: total("score") });
  one("#continue").hidden = !left.length;
  if (left.length) Object.assign(one("#continue"), { href: address(left[0].url), textContent: `Go to ${left[0].id}` });
  summary.hidden = false;
}
