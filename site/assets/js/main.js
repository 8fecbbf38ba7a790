// Every page starts here, and loads only what it has a use for.

import { built } from "./catalog.js";
import { keepFitted } from "./fit.js";
import { stepHints } from "./hints.js";
import { all, element, one } from "./page.js";
import { showProgress } from "./progress.js";
import { startQuiz } from "./quiz.js";
import { watchForNewer } from "./store.js";

const NEWER =
  "Some of your work was saved by a newer version of this site. It is kept, but this version cannot show it " +
  "or put it in a download. Reload the page to get the newer version.";

watchForNewer(() => {
  if (!one("#newer")) one("article").prepend(element("p", { id: "newer", role: "alert", textContent: NEWER }));
});
showProgress();
keepFitted(one("article"));
if (one("#search")) import("./search.js");
if (one(".question")) startQuiz();
if (one("[data-hints]")) stepHints(one("[data-hints]"));
if (built) {
  document.body.classList.add("with-grader");
  if (one("#exercise")) import("./exercise.js");
  if (one("#hand-in")) import("./hand-in.js");
}

// On a narrow screen the theme works its menu with <label>s, which Tab would pass by. Enter clicks them.
Object.assign(one(".md-header__button[for=__drawer]"), { tabIndex: 0, role: "button", ariaLabel: "Menu" });
if (matchMedia("(max-width: 76.234em)").matches) {
  for (const label of all(".md-nav--primary label")) label.tabIndex = 0;
}
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") one("#__drawer").checked = false;
});
