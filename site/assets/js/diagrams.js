// Draw Mermaid listings in the page's colours, and upright where they are too wide to read.

import { built } from "./catalog.js";
import { address, all, element } from "./page.js";

const ROOMY_SCALE = 0.85; // a diagram that would shrink further is tried in a narrower shape
const NARROW = {
  flowchart: { nodeSpacing: 16, rankSpacing: 48, padding: 8, wrappingWidth: 130 },
  sequence: { mirrorActors: false, wrap: true, wrapPadding: 2, width: 108, actorMargin: 18, diagramMarginX: 4, noteMargin: 4 },
};
const { default: mermaid } = await import(address(`${built.folder}diagrams.js`));
let count = 0;

function settings() {
  const style = getComputedStyle(document.body);
  const [paper, panel, ink, quiet, line, brand] = ["paper", "panel", "ink", "quiet", "line", "brand"].map((name) =>
    style.getPropertyValue(`--${name}`).trim(),
  );
  return {
    startOnLoad: false,
    suppressErrorRendering: true,
    theme: "base",
    fontFamily: style.fontFamily,
    sequence: { mirrorActors: false },
    themeVariables: {
      darkMode: document.body.dataset.mdColorScheme === "slate",
      fontFamily: style.fontFamily,
      fontSize: "15px",
      background: paper,
      primaryColor: panel,
      primaryTextColor: ink,
      primaryBorderColor: brand,
      lineColor: quiet,
      edgeLabelBackground: paper,
      clusterBkg: paper,
      clusterBorder: line,
      titleColor: quiet,
      actorLineColor: line,
      noteBkgColor: panel,
      noteBorderColor: line,
      noteTextColor: ink,
    },
  };
}

async function render(source, shape = {}) {
  mermaid.initialize({ ...settings(), ...shape });
  const { svg } = await mermaid.render(`diagram-${count++}`, source);
  return element("div", { innerHTML: svg }).firstChild;
}

const widthOf = (svg) => svg.viewBox.baseVal.width;

async function fitting(source, room) {
  const asWritten = await render(source);
  if (room >= widthOf(asWritten) * ROOMY_SCALE) return asWritten;
  const upright = await render(source.replace(/^(\s*(?:flowchart|graph|direction)) +(?:LR|RL)/gm, "$1 TB"), NARROW);
  return widthOf(upright) < widthOf(asWritten) ? upright : asWritten;
}

/** Draw each diagram that is new, or whose colours or room have changed. */
export async function drawDiagrams(article) {
  const look = `${document.body.dataset.mdColorScheme} ${article.clientWidth}`;
  for (const old of all("pre.diagram, .drawn", article)) {
    if (old.dataset.look === look) continue;
    old.dataset.look = look;
    const source = old.dataset.source ?? old.textContent;
    try {
      const figure = element("div", { className: "drawn" });
      Object.assign(figure.dataset, { source, look });
      figure.append(await fitting(source, old.clientWidth || article.clientWidth));
      old.replaceWith(figure);
    } catch (error) {
      console.error(error); // its listing stays, and the other diagrams are still drawn
    }
  }
}
