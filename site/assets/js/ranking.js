// Rank the sections of the site for a query: BM25 over words, and over pairs of neighbouring words, so that
// the place that quotes an error message comes before those that only share its vocabulary.

const SHORTEST_PREFIX = 3;
const [TITLE_WEIGHT, PAIR_WEIGHT] = [4, 1.5];
const [K1, B] = [1.2, 0.5];

/** Chinese has no spaces, so each of its characters counts as a word. */
const wordsOf = (text) => text.toLowerCase().match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+/gu) ?? [];
const flat = (text) => ` ${wordsOf(text).join(" ")} `;
const count = (text, term) => text.split(term).length - 1;

/** `sections` have a `title` and a `text`. Returns a function from a query to the sections that match it. */
export function ranker(sections) {
  const index = sections.map((section) => ({ section, title: flat(section.title), text: flat(section.text) }));
  const usual = index.reduce((sum, { text }) => sum + text.length, 0) / index.length;

  return (query) => {
    const words = wordsOf(query).slice(-40); // a traceback ends with its message
    const pairs = words.slice(1).map((word, i) => `${words[i]} ${word}`);
    const results = index.map(({ section }) => ({ section, score: 0, terms: [] }));
    for (const term of new Set([...pairs, ...words])) {
      const needle = term.length < SHORTEST_PREFIX ? ` ${term} ` : ` ${term}`;
      const counts = index.map(({ title, text }) => TITLE_WEIGHT * count(title, needle) + count(text, needle));
      const having = counts.filter(Boolean).length;
      const weight = Math.log(1 + (index.length - having + 0.5) / (having + 0.5)) * (term.includes(" ") ? PAIR_WEIGHT : 1);
      counts.forEach((times, i) => {
        if (!times) return;
        results[i].score += (weight * times) / (times + K1 * (1 - B + (B * index[i].text.length) / usual));
        results[i].terms.push({ term, weight });
      });
    }
    return results.filter(({ score }) => score).sort((a, b) => b.score - a.score);
  };
}
