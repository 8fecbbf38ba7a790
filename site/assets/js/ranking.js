// Rank the site's pages for a query. lunr does the scoring; this says what counts, and for how much.

import { compoundsOf, orderOf, termsOf } from "./words.js";

const FIELDS = { title: 2, keywords: 3, headings: 1, message: 1.5, text: 1.5 };
// By the first part of the address. A learner's words should find the lesson before all else.
const KINDS = { exercises: 0.7, reference: 0.85, instructors: 0.75, about: 0.6, contributing: 0.6 };
const [ENTRY, ENTRY_FOR_AN_ERROR] = [0.65, 4];
const ORDER = { "+": 0.4, "=": 0.8 }; // for a pair of words, and for the whole query
const LONGEST = 400; // characters; a long error message goes on to general advice

const phrases = (texts) => texts.flatMap((text) => [...termsOf(text), ...orderOf(text)]);

function indexOf(pages) {
  const builder = new lunr.Builder();
  builder.b(0.5); // a lesson is long, and no less to the point for that
  for (const [field, boost] of Object.entries(FIELDS)) builder.field(field, { boost });
  pages.forEach(({ title, keywords, message, sections }, id) => {
    builder.add({
      id,
      title: phrases([title]),
      keywords: phrases(keywords),
      headings: phrases(sections.map((section) => section.title).filter((heading) => heading !== title)),
      message: phrases([message ?? ""]),
      text: sections.flatMap((section) => termsOf(section.text)),
    });
  });
  return builder.build();
}

/** Returns a function from a query to the pages that match it, each with the terms that it matched. */
export function ranker(pages) {
  const index = indexOf(pages);

  function ask(clauses, term) {
    clauses.term(term, { boost: ORDER[term[0]] ?? 1 });
    if (term[0] in ORDER || term in index.invertedIndex) return;
    // A word that no page has is half typed or misspelt.
    if (term.length > 2) clauses.term(term, { boost: 0.3, wildcard: lunr.Query.wildcard.TRAILING });
    if (term.length > 4 && term.length < 20) clauses.term(term, { boost: 0.6, editDistance: 1 });
  }

  return (query, isError) => {
    const text = query.slice(0, LONGEST);
    const compounds = compoundsOf(text).filter((term) => term in index.invertedIndex);
    const terms = [...new Set([...phrases([text]), ...compounds])];
    if (!terms.length) return [];
    const weight = ({ location, isEntry }) => {
      if (isEntry) return isError ? ENTRY_FOR_AN_ERROR : ENTRY;
      return KINDS[location.split("/")[0]] ?? 1;
    };
    // A page that has several of the words comes before one that has a single rare word in its title.
    const coverage = (matched) => 1 + terms.filter((term) => !(term[0] in ORDER) && matched.includes(term)).length;
    return index
      .query((clauses) => terms.forEach((term) => ask(clauses, term)))
      .map(({ ref, score, matchData }) => ({ page: pages[ref], score, terms: Object.keys(matchData.metadata) }))
      .map((result) => ({ ...result, score: result.score * weight(result.page) * coverage(result.terms) }))
      .sort((a, b) => b.score - a.score);
  };
}
