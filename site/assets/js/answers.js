// An exercise's answer as the browser keeps it. Whatever is replaced other than by typing is kept too.

import { read, update } from "./store.js";

export class Answer {
  constructor(id, stub) {
    this.key = `answer:${id}`;
    this.earlierKey = `earlier:${id}`;
    this.stub = stub;
    this.known = this.source; // what this tab last read or wrote
  }

  /** The reader's work, or the present stub if they have done none. */
  get source() {
    const { source, stub } = read(this.key);
    return source === stub ? this.stub : source;
  }

  /** Whether the work began from a stub that the course has since changed. */
  get outdated() {
    const { source, stub } = read(this.key);
    return source !== stub && stub !== this.stub;
  }

  get earlier() {
    return read(this.earlierKey).versions ?? [];
  }

  /** Returns whether the browser kept it. */
  save(source) {
    const stub = this.outdated && source !== this.stub ? read(this.key).stub : this.stub;
    const unseen = this.source === this.known ? null : this.source; // another tab's, written a moment ago
    this.known = source;
    const kept = update(this.key, { source, stub });
    if (unseen !== null) this.keep(unseen);
    return kept;
  }

  keep(source) {
    if (source === this.stub) return;
    const others = this.earlier.filter((version) => version.source !== source);
    update(this.earlierKey, { versions: [{ source, time: Date.now() }, ...others] });
  }

  /** Whether another tab has changed the answer since this one last looked. */
  refresh() {
    const changed = this.source !== this.known;
    this.known = this.source;
    return changed;
  }
}
