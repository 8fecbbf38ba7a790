// The search dialog. Its index is fetched when the reader first opens it.

import { row } from "./excerpts.js";
import { loadFinder } from "./finder.js";
import { all, one } from "./page.js";

const dialog = one("#searchDialog");
const [input, status, list] = ["input", "[role=status]", "ol"].map((selector) => one(selector, dialog));
let loading;

async function search() {
  if (!loading) status.textContent = "Loading the search index…";
  const find = await (loading ??= loadFinder()).catch(() => null);
  if (!find) {
    loading = null;
    status.textContent = "The search index could not be loaded. Check your connection.";
    return;
  }
  const { results, advice } = find(input.value);
  list.replaceChildren(...results.map(row));
  status.textContent = advice || (results.length || !input.value.trim() ? "" : "Nothing matches.");
}

/** Enter may come before the index does. It holds unless the reader types on or closes the dialog. */
async function openFirst() {
  const asked = input.value;
  await search();
  if (dialog.open && input.value === asked) one("a", list)?.click();
}

function open() {
  dialog.showModal();
  input.select();
  search();
}

input.oninput = search;
list.onclick = ({ target }) => target.closest("a") && dialog.close();
one("#open-search").onclick = open;
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target.closest("input, textarea, select, [contenteditable]")) return;
  event.preventDefault();
  open();
});
dialog.onkeydown = (event) => {
  event.stopPropagation(); // the theme turns the page on "n" and "p"
  const stops = [input, ...all("a", list)];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Enter" && event.target === input && !event.isComposing) openFirst();
  else return;
  event.preventDefault();
};
