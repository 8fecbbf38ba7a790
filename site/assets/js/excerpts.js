// Show a search result: the section of its page that matches best, with the matching words marked.

import { address, element } from "./page.js";
import { termsOf } from "./words.js";

const [BEFORE, LENGTH] = [6, 36]; // words

const count = (text, terms) => new Set(termsOf(text).filter((term) => terms.includes(term))).size;

/** The first of the items that score highest. */
function best(items, score) {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

function excerpt(text, terms) {
  const words = text.split(" ");
  const matching = [...words.keys()].filter((at) => count(words[at], terms));
  const densest = best(matching, (at) => count(words.slice(at, at + LENGTH - BEFORE).join(" "), terms));
  const start = Math.max(0, (densest ?? 0) - BEFORE);
  const shown = `${start ? "…" : ""}${words.slice(start, start + LENGTH).join(" ")}`.slice(0, 300);
  const marked = (piece) => (count(piece, terms) ? element("mark", { textContent: piece }) : piece);
  const body = element("span");
  body.append(...shown.split(/([\p{L}\p{N}]+)/u).map(marked));
  return body;
}

export function row({ page, terms }) {
  const score = ({ title, prose, text }) => count(title, terms) + count(prose, terms) + count(text, terms);
  const section = best(page.sections, score);
  // Prose reads better than code, but an entry's message is code.
  const isProseEnough = !page.isEntry && 2 * count(section.prose, terms) >= count(section.text, terms);
  const isTop = section.title === page.title;
  const link = element("a", { href: address(isTop ? page.location : section.location) });
  link.append(
    element("strong", { textContent: page.title }),
    element("small", { textContent: page.isEntry ? page.within : isTop ? "" : section.title }),
    excerpt(isProseEnough ? section.prose : section.text, terms),
  );
  const item = element("li");
  item.append(link);
  return item;
}
