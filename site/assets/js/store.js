// The reader's work, in localStorage. Each kind of fact about each exercise has its own key and is read
// afresh before it is changed, so that one tab cannot undo what another has done.

const FORMAT = 1;
const PREFIX = "toolcourse:";
const unsaved = new Map(); // what the browser refused to keep, which lasts until the page is left
const listeners = [];
let onNewer = () => {};

function stored(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null; // storage is switched off
  }
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function readable(text) {
  const record = parse(text);
  return record?.format === FORMAT ? record : null;
}

/** Where this site keeps a record. One from a newer site stays where it is, for that site to find again. */
function placeOf(key) {
  const isNewer = parse(stored(key))?.format > FORMAT;
  if (isNewer) onNewer();
  return isNewer ? `format-${FORMAT}:${key}` : key;
}

/** Call `listener` whenever a record from a newer site is met. */
export function watchForNewer(listener) {
  onNewer = listener;
}

export const read = (key) => unsaved.get(key) ?? readable(stored(placeOf(key))) ?? {};

/** Change some fields of a record. Returns whether the browser kept it. */
export function update(key, fields) {
  const record = { ...read(key), ...fields, format: FORMAT };
  try {
    const place = placeOf(key);
    const before = stored(place);
    // A damaged record is set aside and not written over.
    if (before !== null && !readable(before)) localStorage.setItem(`${PREFIX}unread:${Date.now()}:${key}`, before);
    localStorage.setItem(PREFIX + place, JSON.stringify(record));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, record);
  }
  announce();
  return !unsaved.has(key);
}

/** Call `listener` now, and whenever this tab or another changes anything. */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

/** Those of a page that has been swapped out. */
export const forgetWatchers = () => listeners.splice(0);

const announce = () => listeners.forEach((listener) => listener());
addEventListener("storage", announce);
addEventListener("pageshow", ({ persisted }) => persisted && announce()); // Back revives a page as it was left
