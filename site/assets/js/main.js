// Every page starts here, and loads only what it has a use for.

import { built } from "./catalog.js";
import { keepFitted } from "./fit.js";
import { stepHints } from "./hints.js";
import { all, element, one } from "./page.js";
import { showProgress } from "./progress.js";
import { startQuiz } from "./quiz.js";
import { stopRunning } from "./run-button.js";
import { forgetWatchers, watchForNewer } from "./store.js";
import { keepPythonBetweenPages } from "./visits.js";

const NEWER =
  "Some of your work was saved by a newer version of this site. It is kept, but this version cannot show it " +
  "or put it in a download. Reload the page to get the newer version.";

watchForNewer(() => {
  if (!one("#newer")) one("article").prepend(element("p", { id: "newer", role: "alert", textContent: NEWER }));
});

/** Start a script on a part of the page, if it has that part and still does when the script arrives. */
async function startOn(selector, script) {
  const part = one(selector);
  const module = part && (await import(script));
  if (part?.isConnected) module.start(part);
}

function startPage() {
  stopRunning();
  forgetWatchers();
  showProgress();
  keepFitted(one("article"));
  if (one(".question")) startQuiz();
  if (one("[data-hints]")) stepHints(one("[data-hints]"));
  if (built) {
    startOn("#bench", "./exercise.js");
    startOn("#hand-in", "./hand-in.js");
    startOn("article:has(.cell)", "./lesson.js");
  }
  // On a narrow screen the theme works its menu with <label>s, which Tab would pass by. Enter clicks them.
  if (matchMedia("(max-width: 76.234em)").matches) {
    for (const label of all(".md-nav--primary label")) label.tabIndex = 0;
  }
}

startPage();
if (one("#searchDialog")) import("./search.js");
if (built) {
  document.body.classList.add("with-grader");
  keepPythonBetweenPages(startPage);
}
Object.assign(one(".md-header__button[for=__drawer]"), { tabIndex: 0, role: "button", ariaLabel: "Menu" });
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") one("#__drawer").checked = false;
});
