// Fetch what search needs, and answer queries from it.

import { address, element } from "./page.js";
import { ranker } from "./ranking.js";
import { readQuery } from "./tracebacks.js";

const SHOWN = 12;
const LONGEST_QUERY = 50_000; // characters; a traceback ends with its message
const template = element("template");

const json = async (path) => (await fetch(address(path))).json();
const script = (path) =>
  new Promise((onload, onerror) => document.head.append(element("script", { src: address(path), onload, onerror })));

function plain(html) {
  template.innerHTML = html.replace(/<\/?(p|li|pre)>/g, " $&");
  return template.content.textContent.replace(/\s+/g, " ").trim();
}

/** The theme's index is a list of sections. Gather them into pages, each entry of the error index being one. */
function pagesOf(docs, { keywords, entries }) {
  const titles = new Map(docs.map(({ location, title }) => [location, plain(title)]));
  const homeOf = ({ location }) => (location in entries ? location : location.split("#")[0]);
  return [...Map.groupBy(docs.filter(({ text }) => text), homeOf)].map(([location, sections]) => ({
    location,
    title: titles.get(location),
    within: titles.get(location.split("#")[0]),
    keywords: keywords[location] ?? [],
    sections: sections.map(({ location, text }) => ({
      location,
      title: titles.get(location),
      text: plain(text),
      prose: plain(text.replace(/<pre>.*?<\/pre>/gs, " ")),
    })),
    isEntry: location in entries,
    ...entries[location],
  }));
}

/** Resolves to a function from a query to its `results` and any `advice` about the query itself. */
export async function loadFinder() {
  const [{ docs }, extras] = await Promise.all([
    json("search/search_index.json"),
    json("search/extras.json"),
    script("search/lunr.js"),
  ]);
  const pages = pagesOf(docs, extras);
  const rank = ranker(pages);
  return (query) => {
    const { entries, words, isError, advice } = readQuery(query.slice(-LONGEST_QUERY), pages);
    const ranked = rank(words, isError);
    const quoted = entries.map((page) => ranked.find((result) => result.page === page) ?? { page, terms: [] });
    return { results: [...new Set([...quoted, ...ranked])].slice(0, SHOWN), advice };
  };
}
