// Python, off the page's thread. The work itself is in toolcourse.browser.

import { built } from "./catalog.js";
import { fetchKept } from "./downloads.js";
import { allowMemory, guarded, installSignals, limitFileNames } from "./guards.js";
import { address } from "./page.js";

const BROWSER = "toolcourse.browser";
const installed = new Set();
let pyodide;
let notebook; // the lesson whose cells ran last, until something else runs

const report = (status, fraction) => postMessage({ status, fraction });
const percent = (fraction) => Math.floor(100 * fraction);

/** Call a function of one of toolcourse.browser's modules, which are unloaded after each run. */
function python(moduleName, name, ...args) {
  const module = pyodide.pyimport(`${BROWSER}.${moduleName}`);
  try {
    return module[name](...args);
  } finally {
    module.destroy();
  }
}

/** Fetch and install whatever further libraries and recordings this code calls for. */
async function supply(sources) {
  const folders = JSON.parse(python("packs", "needed", sources));
  const paths = Object.keys(folders).filter((path) => !installed.has(path));
  if (!paths.length) return;
  const files = await fetchKept(paths, (done) => report(`Loading libraries: ${percent(done)}%`, 0.8 * done));
  report("Starting the libraries", 0.9);
  for (const path of paths) {
    python("packs", "install", await files.get(address(path)).arrayBuffer(), folders[path]);
    installed.add(path);
  }
}

function closeNotebook() {
  notebook?.close();
  notebook?.destroy();
  notebook = null;
}

const actions = {
  async start() {
    const { folder, course } = built;
    const core = `${folder}core.pack`;
    const paths = [`${folder}pyodide.asm.wasm`, `${folder}python_stdlib.zip`, core, course];
    const files = await fetchKept(paths, (done) => report(`Loading Python: ${percent(done)}%`, 0.7 * done));
    report("Starting Python", 0.75);
    const direct = fetch;
    self.fetch = async (url, options) => files.get(String(url)) ?? direct(url, options); // Pyodide asks by address
    const { loadPyodide } = await import(address(`${folder}pyodide.mjs`));
    pyodide = await loadPyodide({ indexURL: address(folder) });
    pyodide.unpackArchive(await files.get(address(course)).arrayBuffer(), "zip", { extractDir: "/" });
    pyodide.pyimport("sys").path.extend(["/libraries", "/course/src"]);
    python("packs", "install", await files.get(address(core)).arrayBuffer(), "/libraries");
    report("Loading LangChain", 0.85);
    python("one_thread", "install");
    python("absent", "install");
    python("inpage", "warm_up");
    installSignals(pyodide);
    limitFileNames(pyodide);
  },

  wait() {},

  /** Load what an exercise needs. */
  async prepare(id) {
    closeNotebook();
    await supply(python("inpage", "given_code", id));
    python("inpage", "prepare", id);
  },

  /** The `score`, the steps `toFix`, the student's `line` and the feedback as `html`. */
  async check(id, source) {
    await supply([source]);
    await actions.prepare(id);
    const standBy = (json) => {
      const standby = JSON.parse(json);
      allowMemory(standby.bytes);
      postMessage({ standby });
    };
    return JSON.parse(guarded(() => python("inpage", "check", id, source, standBy)));
  },

  /** Run a file as a script, and give the `line` of an error. */
  async run(file, source) {
    closeNotebook();
    await supply([source]);
    return JSON.parse(guarded(() => python("run_file", "run", file, source, (output) => postMessage({ output }))));
  },

  /** Run the last of these `[number, source]` pairs, after the others. Gives the cell that `failed`, and its `line`. */
  async runCells(cells) {
    const json = JSON.stringify(cells);
    if (!notebook?.leads_to(json)) closeNotebook();
    await supply(cells.map(([, source]) => source));
    notebook ??= python("notebook", "Notebook");
    report("Running");
    return JSON.parse(guarded(() => notebook.run(json, (cell, output) => postMessage({ cell, output }))));
  },

  pack: (student, answers) => JSON.parse(python("hand_in", "pack", student, JSON.stringify(answers))),

  async unpack(name, buffer, id) {
    await supply(["import bs4"]); // which knows the encodings that files are saved in
    return JSON.parse(python("hand_in", "unpack", name, buffer, id));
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
