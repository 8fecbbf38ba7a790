// Python, off the page's thread. The grading itself is in toolcourse.browser.

import { fetchKept } from "./downloads.js";
import { address } from "./page.js";

const BROWSER = "toolcourse.browser";
const SIGUSR1 = 10;
let pyodide;

// Python asks for memory through this method. Past the limit it is refused, and the page ends the worker.
const memory = { used: 0, ceiling: Infinity };
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  const wanted = this.buffer.byteLength + pages * 2 ** 16;
  if (wanted > memory.ceiling) {
    postMessage({ full: true });
    throw new RangeError("The answer is over its memory limit.");
  }
  memory.used = wanted;
  return grow.call(this, pages);
};

// Python polls this for signals. One a second lets it report the line that a slow answer has reached.
let nextSignal = Infinity;
const signals = {
  get 0() {
    if (Date.now() < nextSignal) return 0;
    nextSignal = Date.now() + 1000;
    return SIGUSR1;
  },
  set 0(_) {},
};

/** Call a function of one of toolcourse.browser's modules, which are unloaded after each check. */
function python(moduleName, name, ...args) {
  const module = pyodide.pyimport(`${BROWSER}.${moduleName}`);
  try {
    return module[name](...args);
  } finally {
    module.destroy();
  }
}

const actions = {
  async start({ folder, course, sizes }, warm) {
    const report = (status, fraction) => postMessage({ status, fraction });
    const files = await fetchKept(sizes, (got, total) => {
      report(`Loading Python: ${Math.floor((100 * got) / total)}%`, (0.7 * got) / total);
    });
    report("Starting Python", 0.75);
    const direct = fetch;
    self.fetch = async (url, options) => files.get(String(url)) ?? direct(url, options); // Pyodide asks by address
    const { loadPyodide } = await import(address(`${folder}pyodide.mjs`));
    pyodide = await loadPyodide({ indexURL: address(folder) });
    for (const [path, extractDir] of [[`${folder}libraries.zip`, "/libraries"], [course, "/"]]) {
      pyodide.unpackArchive(await files.get(address(path)).arrayBuffer(), "zip", { extractDir });
    }
    pyodide.pyimport("sys").path.extend(["/libraries", "/course/src"]);
    pyodide.pyimport(`${BROWSER}.one_thread`).install();
    if (warm) {
      report("Loading LangChain", 0.85);
      python("inpage", "warm_up");
      pyodide.setInterruptBuffer(signals);
    }
  },

  check(id, source) {
    const usedBefore = memory.used;
    const standBy = (json) => {
      const standby = JSON.parse(json);
      memory.ceiling = usedBefore + standby.bytes;
      postMessage({ standby });
    };
    nextSignal = Date.now() + 1000;
    try {
      return JSON.parse(python("inpage", "check", id, source, standBy));
    } finally {
      nextSignal = memory.ceiling = Infinity;
    }
  },

  pack(student, answers) {
    return JSON.parse(python("hand_in", "pack", student, JSON.stringify(answers)));
  },
};

/** An error without its traceback. Pyodide leaves the exception behind a PythonError in `sys.last_exc`. */
function describe(error) {
  try {
    if (error instanceof pyodide.ffi.PythonError) return `${error.type}: ${pyodide.pyimport("sys").last_exc}`;
  } catch {
    // Python has not started, or has died, after which any use of Pyodide throws.
  }
  return String(error.message ?? error);
}

onmessage = async ({ data: { action, args } }) => {
  try {
    postMessage({ result: await actions[action](...args) });
  } catch (error) {
    postMessage({ crash: describe(error) });
  }
};
