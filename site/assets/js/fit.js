// Keep what a page holds within the width of the screen.

import { built } from "./catalog.js";
import { offerLarge } from "./large.js";
import { all, one } from "./page.js";

const PHRASE = 30; // characters; a cell with more is not to be squeezed to a word a line

/** A line of code that wraps goes on to the right of where it began, since indentation has meaning. */
function hangLines(article) {
  for (const line of all("pre span[id^=line-]:not([style])", article)) {
    line.style.setProperty("--indent", line.textContent.search(/[^ ]|$/));
  }
}

/** A table that is too wide becomes a list of its rows, in which each cell has its column's name. */
function stackTables(article) {
  for (const table of all("table", article)) {
    const names = all("thead th", table).map((heading) => heading.textContent);
    for (const cell of all("td", table)) {
      cell.dataset.column = names[cell.cellIndex] ?? "";
      cell.classList.toggle("phrase", cell.textContent.length > PHRASE);
    }
    table.classList.remove("stacked");
    table.classList.toggle("stacked", table.offsetWidth > table.parentElement.clientWidth + 1);
  }
}

export async function fit(article) {
  if (!article.isConnected) return; // another page has been swapped in
  hangLines(article);
  stackTables(article);
  if (built && one("pre.diagram, .drawn", article)) await (await import("./diagrams.js")).drawDiagrams(article);
  offerLarge(article);
}

let colours;

/** Fit the article now, and again whenever its size or its colours change. */
export function keepFitted(article) {
  let fitting = Promise.resolve();
  const again = () => requestAnimationFrame(() => (fitting = fitting.then(() => fit(article)).catch(console.error)));
  new ResizeObserver(again).observe(article);
  colours?.disconnect(); // that of a page which has been swapped out
  colours = new MutationObserver(again);
  colours.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
}
