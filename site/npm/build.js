// Turn node_modules/ and libraries/ into out/. `course author site` runs this in a scratch folder.

import { cpSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

await build({
  entryPoints: ["editor.js", "diagrams.js"],
  outdir: "out",
  bundle: true,
  splitting: true, // a page fetches only the kinds of diagram that it has
  format: "esm",
  minify: true,
  legalComments: "linked",
});

for (const name of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
  cpSync(`node_modules/pyodide/${name}`, `out/${name}`);
}

// Bytecode belongs to one version of Python, so the browser's Python has to write it.
// It is a tenth smaller without the columns that only a traceback's underlining uses.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/work", process.cwd());
pyodide.runPython(readFileSync("precompile.py", "utf8"));
