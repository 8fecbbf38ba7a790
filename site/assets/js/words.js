// Cut text into the words and terms that search compares. The stemmer and the stop words are lunr's.

import { FILLER, SYNONYMS } from "./synonyms.js";

let leaders; // from a stem to that of the first word in its group of synonyms
const stems = new Map(); // the same few thousand words come again and again

// Chinese has no spaces. Outside the words that we list, each of its characters counts as a word.
const CHINESE = (SYNONYMS + FILLER).match(/\p{sc=Han}{2,}/gu).join("|");
const WORD = new RegExp(`(?:(?!\\p{sc=Han})[\\p{L}\\p{N}])+|${CHINESE}|\\p{sc=Han}`, "gu");
const JOINT = /(?<=[a-z])(?<!Lang)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/; // LangChain says nothing of chains
const NAME = /\b\w*(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[a-z]_[a-z])\w*/g;

export const wordsOf = (text) => text.match(WORD) ?? [];

export const pairsOf = (words) => words.slice(1).map((word, i) => `+${words[i]} ${word}`);

const filler = new Set(wordsOf(FILLER));
const isTelling = (word) => lunr.stopWordFilter(word) && !filler.has(word);
const stem = (word) => lunr.stemmer(new lunr.Token(word)).toString();

function leaderOf(word) {
  leaders ??= new Map(
    SYNONYMS.split("\n").map(wordsOf).flatMap((group) => group.map((each) => [stem(each), stem(group[0])])),
  );
  return leaders.get(stem(word)) ?? stem(word);
}

/** A word's stems: none for "the", and those of its parts for a name such as HumanInTheLoopMiddleware. */
export function stemsOf(word) {
  if (!stems.has(word)) {
    const parts = word.split(JOINT).map((part) => part.toLowerCase());
    stems.set(word, parts.filter(isTelling).map(leaderOf));
  }
  return stems.get(word);
}

/** The stems of a text, and each name such as ToolRuntime or bind_tools as one word too. */
export function termsOf(text) {
  const names = (text.match(NAME) ?? []).map((name) => name.toLowerCase().replaceAll("_", ""));
  return [...wordsOf(text), ...names].flatMap(stemsOf);
}

/** What a text's neighbouring words would be if written as one: "set up", "time out", "bind tools". */
export const compoundsOf = (text) => pairsOf(wordsOf(text.toLowerCase())).map((pair) => leaderOf(wordsOf(pair).join("")));

/** Terms that reward word order: a phrase's neighbouring stems, and all of them as one. */
export function orderOf(phrase) {
  const parts = wordsOf(phrase).flatMap(stemsOf);
  return parts.length ? [...pairsOf(parts), `=${parts.join(" ")}`] : [];
}
