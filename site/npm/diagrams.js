// Draw a page's Mermaid listings in the page's colours, and again when those change.

import mermaid from "mermaid";

const SMALLEST_SCALE = 0.6; // any smaller and the labels cannot be read, so the diagram scrolls instead
const diagrams = [...document.querySelectorAll("pre.diagram")].map((listing) => ({
  listing,
  figure: Object.assign(document.createElement("div"), { className: "drawn" }),
}));
let count = 0;

async function draw() {
  const style = getComputedStyle(document.body);
  const [paper, panel, ink, quiet, line, brand] = ["paper", "panel", "ink", "quiet", "line", "brand"].map((name) =>
    style.getPropertyValue(`--${name}`).trim(),
  );
  mermaid.initialize({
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
  });
  for (const { listing, figure } of diagrams) {
    try {
      figure.innerHTML = (await mermaid.render(`diagram-${count++}`, listing.textContent)).svg;
      figure.firstChild.style.minWidth = `${figure.firstChild.viewBox.baseVal.width * SMALLEST_SCALE}px`;
      listing.replaceWith(figure);
    } catch (error) {
      console.error(error); // its listing stays, and the other diagrams are still drawn
    }
  }
}

let drawing = draw();
new MutationObserver(() => (drawing = drawing.then(draw))).observe(document.body, {
  attributeFilter: ["data-md-color-scheme"],
});
await drawing;
