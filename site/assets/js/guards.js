// Keep a reader's code within the limits of memory, stack and file names, and hear from it while it runs.

const MEMORY = 400 * 2 ** 20; // for a script or a lesson. A check brings its own limit
const LONGEST_NAME = 255;
const [SIGUSR1, SIGUSR2] = [10, 12];
const SPARE_STACK = Array(2 ** 14).fill(0); // as arguments, these take the room that Python needs to unwind

// Python asks for memory through this method. Past the limit it is refused, and the page ends the worker.
const memory = { used: 0, before: 0, ceiling: Infinity };
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  const wanted = this.buffer.byteLength + pages * 2 ** 16;
  if (wanted > memory.ceiling) {
    postMessage({ full: true });
    throw new RangeError("The code is over its memory limit.");
  }
  memory.used = wanted;
  return grow.call(this, pages);
};

export function allowMemory(bytes) {
  memory.ceiling = memory.before + bytes;
}

let nextSignal = Infinity;
let deepest = 0; // the lowest that Python's own stack has been with room left on the browser's

/** Recursion through compiled code fills the browser's stack before Python's limit, and that ends Python. */
function stackIsFull(pointer) {
  if (pointer >= deepest) return false;
  try {
    Math.max(...SPARE_STACK);
    deepest = pointer;
    return false;
  } catch {
    return true;
  }
}

/** Python polls this for signals. One a second lets it report its output, or the line that it has reached. */
export function installSignals(pyodide) {
  pyodide.setInterruptBuffer({
    get 0() {
      if (stackIsFull(pyodide._module.stackSave())) return SIGUSR2;
      if (Date.now() < nextSignal) return 0;
      nextSignal = Date.now() + 1000;
      return SIGUSR1;
    },
    set 0(_) {},
  });
}

export function guarded(work) {
  memory.before = memory.used;
  allowMemory(MEMORY);
  nextSignal = Date.now() + 1000;
  deepest = Infinity;
  try {
    return work();
  } finally {
    nextSignal = memory.ceiling = Infinity;
    deepest = 0;
  }
}

/** A disk refuses a very long name, and code that handles that must meet it here too. */
export function limitFileNames({ FS, ERRNO_CODES }) {
  const { lookupNode } = FS;
  FS.lookupNode = (parent, name) => {
    if (name.length > LONGEST_NAME) throw new FS.ErrnoError(ERRNO_CODES.ENAMETOOLONG);
    return lookupNode(parent, name);
  };
}
