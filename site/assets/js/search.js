// The search dialog. The index that the theme's plugin writes is fetched when the reader first opens it.

import { address, all, element, one } from "./page.js";
import { ranker } from "./ranking.js";

const SHOWN = 12;
const [BEFORE, EXCERPT] = [50, 220]; // characters
const dialog = one("#search");
const [input, status, list] = ["input", "[role=status]", "ol"].map((selector) => one(selector, dialog));
let loading;

async function load() {
  const { docs } = await (await fetch(address("search/search_index.json"))).json();
  const template = element("template");
  const plain = (html) => {
    template.innerHTML = html.replace(/<\/(p|li|pre)>/g, " $&");
    return template.content.textContent.replace(/\s+/g, " ");
  };
  const titles = new Map(docs.map(({ location, title }) => [location, plain(title)]));
  return ranker(
    docs.filter(({ text }) => text).map(({ location, text }) => {
      const top = location.split("#")[0];
      const [title, page] = [titles.get(location), titles.get(top)];
      return { title, text: plain(text), ...(title === page ? { location: top, page: "" } : { location, page }) };
    }),
  );
}

/** A term holds only letters, digits, underscores and spaces, so nothing in it needs escaping. */
function pattern(terms) {
  const choices = terms.map(({ term }) => (/^\w/.test(term) ? "\\b" : "") + term.replace(" ", "[^\\p{L}\\p{N}]*"));
  return new RegExp(`(${choices.join("|")})`, "iu");
}

function row({ section: { location, title, page, text }, terms }) {
  const telling = terms.filter(({ term }) => !/^\w{1,2}$/.test(term));
  const rarest = telling.toSorted((a, b) => b.weight - a.weight).map((term) => text.search(pattern([term])));
  const start = Math.max(0, (rarest.find((at) => at >= 0) ?? 0) - BEFORE);
  const excerpt = (start ? "…" : "") + text.slice(start, start + EXCERPT);
  const pieces = telling.length ? excerpt.split(pattern(telling)) : [excerpt];
  const body = element("span");
  body.append(...pieces.map((piece, i) => (i % 2 ? element("mark", { textContent: piece }) : piece)));
  const link = element("a", { href: address(location), onclick: () => dialog.close() });
  link.append(element("strong", { textContent: title }), element("small", { textContent: page }), body);
  const item = element("li");
  item.append(link);
  return item;
}

async function search() {
  try {
    const rank = await (loading ??= load());
    const found = rank(input.value).slice(0, SHOWN);
    list.replaceChildren(...found.map(row));
    status.textContent = found.length || !input.value.trim() ? "" : "Nothing matches.";
  } catch {
    loading = null;
    status.textContent = "The search index could not be loaded. Check your connection.";
  }
}

function open() {
  dialog.showModal();
  input.select();
  search();
}

input.oninput = search;
one("#open-search").onclick = open;
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target.closest("input, select, [contenteditable]")) return;
  event.preventDefault();
  open();
});
dialog.onkeydown = (event) => {
  event.stopPropagation(); // the theme turns the page on "n" and "p"
  const stops = [input, ...all("a", list)];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Enter" && event.target === input && !event.isComposing) stops[1]?.click();
  else return;
  event.preventDefault();
};
