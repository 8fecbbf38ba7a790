// An exercise's answer, or a lesson's cell, as the browser keeps it. Whatever is replaced other than by typing is kept too.

import { read, update } from "./store.js";

const bare = (text) => text.replace(/^\uFEFF?[\t-\r ]*/, "").replace(/(?<![\t-\r ])[\t-\r ]+$/, "").replaceAll("\r\n", "\n");

/** Whether this is the stub, but for what editors change unasked. It is toolcourse.course.untouched's rule. */
export const isStub = (source, stub) => bare(source) === bare(stub);

/** Whether a stored answer is still the stub that it began from. One that was never stored is. */
export const isUntouched = ({ source = "", stub = "" }) => isStub(source, stub);

export class Answer {
  constructor(id, stub) {
    this.key = `answer:${id}`;
    this.earlierKey = `earlier:${id}`;
    this.stub = stub;
    this.known = this.source; // what this tab last read or wrote
  }

  /** The reader's work, or the present stub if they have done none. */
  get source() {
    const stored = read(this.key);
    return stored.stub !== this.stub && isUntouched(stored) ? this.stub : stored.source;
  }

  /** Whether the work began from a stub that the course has since changed. */
  get outdated() {
    const stored = read(this.key);
    return stored.stub !== this.stub && !isUntouched(stored);
  }

  get isBegun() {
    return !isStub(this.source, this.stub);
  }

  get earlier() {
    return read(this.earlierKey).versions ?? [];
  }

  /** Returns whether the browser kept it. */
  save(source) {
    const stub = this.outdated && !isStub(source, this.stub) ? read(this.key).stub : this.stub;
    const unseen = this.source === this.known ? null : this.source; // another tab's, written a moment ago
    this.known = source;
    const kept = update(this.key, { source, stub });
    if (unseen !== null) this.keep(unseen);
    return kept;
  }

  /** Put other text in its place, but only if the browser keeps what is there. Returns whether it kept both. */
  replace(source) {
    if (!this.keep(this.source)) return false;
    return this.save(source);
  }

  keep(source) {
    if (isStub(source, this.stub)) return true;
    const others = this.earlier.filter((version) => version.source !== source);
    return update(this.earlierKey, { versions: [{ source, time: Date.now() }, ...others] });
  }

  /** Whether another tab has changed the answer since this one last looked. */
  refresh() {
    const changed = this.source !== this.known;
    this.known = this.source;
    return changed;
  }
}
