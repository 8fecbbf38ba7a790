// Every page starts here, and loads only what it has a use for.

import { built } from "./catalog.js";
import { stepHints } from "./hints.js";
import { address, one } from "./page.js";
import { showProgress } from "./progress.js";
import { startQuiz } from "./quiz.js";

showProgress();
if (one(".question")) startQuiz();
if (one("[data-hints]")) stepHints(one("[data-hints]"));
if (built) {
  document.body.classList.add("with-grader");
  if (one("pre.diagram")) import(address(`${built.folder}diagrams.js`));
  if (one("#exercise")) import("./exercise.js");
  if (one("#hand-in")) import("./hand-in.js");
}

// On a narrow screen the theme opens its menu and search with <label>s, which no key reaches.
for (const [toggle, name] of [["__drawer", "Menu"], ["__search", "Search"]]) {
  const label = one(`.md-header__button[for=${toggle}]`);
  if (!label) continue;
  Object.assign(label, { tabIndex: 0, role: "button", ariaLabel: name }); // the theme makes Enter click it
}
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") one("#__drawer").checked = false;
});
