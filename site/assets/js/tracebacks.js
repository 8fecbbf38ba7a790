// Find the error index's entry for a pasted traceback, or say which part of it to paste.

import { pairsOf, wordsOf } from "./words.js";

// "KeyError: ", but not the "except KeyError:" or "raise KeyError" of a frame's code.
const ERROR_NAME = /\b(?<!(?:except|raise) [\w.]{0,99})(?:[A-Z]\w*)?(?:Error|Exception|Rejected|Warning)(?::|\s*$)/;
// What libraries add to every error.
const NOTES = /During task with name .*?id '[\w-]+'|For (?:troubleshooting|further information),? visit:? \S+/g;
const FRAME = /Traceback \(most recent call last\)|File ".*", line \d|File \S+:\d+, in|Cell In ?\[\d*\]/;
const PRINTED = /^\s\s|https?:|[`{}[\]<>^]|^.{30,}[.:)'"]\s*$/; // signs that a program wrote it
const TELLING_WORDS = 3; // a shorter message counts only after an error's name

const ADVICE = {
  noMessage:
    "That part of a traceback does not say what went wrong. Paste the line that starts with the error's name, " +
    "such as “ValueError:”, or the whole traceback.",
  unknown:
    "The error index has no entry with just these words. If they are part of an error, paste it from the line " +
    "that starts with its name, such as “ValueError:”, to the end.",
  unlisted: "The error index has no entry with just this message. These are the nearest.",
  shared: "Several mistakes give this message. Paste it with the line of your own code, from higher in the traceback.",
  sharedWhole: "Several mistakes give this message. Compare the first results with your code.",
};

const lowerWords = (text) => wordsOf(text.toLowerCase());
const flat = (text) => ` ${lowerWords(text).join(" ")} `;

/** The entries whose message is in `text`. One that ends later is the nearer cause, or the more exact. */
function quoted(entries, text, isError) {
  const words = flat(text);
  return entries
    .filter(({ message }) => (isError || wordsOf(message).length >= TELLING_WORDS) && words.includes(flat(message)))
    .map((page) => ({ page, length: flat(page.message).length }))
    .map((match) => ({ ...match, end: words.lastIndexOf(flat(match.page.message)) + match.length }));
}

/** How much of an entry's example the traceback shows, which tells apart entries with one message. */
function likeness({ code }, text) {
  const shown = flat(text);
  const words = lowerWords(code);
  const pieces = new Set([...code.split("\n"), ...pairsOf(words), ...words].map(flat));
  return [...pieces].filter((piece) => shown.includes(piece)).join("").split(" ").length;
}

function advise(query, [first, second], isError, hasFrames) {
  if (second && flat(first.message) === flat(second.message)) return hasFrames ? ADVICE.sharedWhole : ADVICE.shared;
  if (first) return "";
  if (isError) return hasFrames ? ADVICE.unlisted : ADVICE.unknown;
  if (hasFrames || query.match(NOTES)) return ADVICE.noMessage;
  return PRINTED.test(query) ? ADVICE.unknown : "";
}

/** Returns the `entries` that the query quotes, best first; the `words` to rank pages by; and any `advice`. */
export function readQuery(query, pages) {
  const text = query.replace(NOTES, " ");
  const start = text.search(ERROR_NAME);
  const hasFrames = FRAME.test(text);
  // A question may end in an error's name too.
  const isError = start >= 0 && (text.includes(":", start) || hasFrames || !/\w /.test(text.slice(0, start)));
  const words = isError ? text.slice(start) : text;
  const matches = quoted(pages.filter(({ message }) => message), words, isError)
    .map((match) => ({ ...match, likeness: likeness(match.page, text) }))
    .sort((a, b) => b.end - a.end || b.length - a.length || b.likeness - a.likeness);

  const entries = matches.map(({ page }) => page);
  return { entries, words, isError: isError || hasFrames, advice: advise(query, entries, isError, hasFrames) };
}
