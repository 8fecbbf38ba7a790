// Open at full size a picture or a diagram that has shrunk, or printed columns that have wrapped.

import { all, element } from "./page.js";

const LEGIBLE_SCALE = 0.8;

const fullWidth = (item) => item.naturalWidth ?? item.viewBox?.baseVal.width;

function isSqueezed(item) {
  if (!item.matches("pre")) return item.getBoundingClientRect().width < fullWidth(item) * LEGIBLE_SCALE;
  item.style.whiteSpace = "pre";
  const overflows = item.scrollWidth > item.clientWidth;
  item.style.whiteSpace = "";
  return overflows;
}

function open(item) {
  const copy = item.cloneNode(true);
  if (fullWidth(item)) copy.style.width = `${fullWidth(item)}px`;
  const pane = element("div", { tabIndex: 0 }); // so that the arrow keys scroll it
  pane.append(copy);
  const dialog = element("dialog", { className: "large md-typeset", ariaLabel: "Full size", closedBy: "any" });
  const close = element("button", { className: "button", textContent: "Close", onclick: () => dialog.close() });
  dialog.append(close, pane);
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => event.stopPropagation(); // the theme turns the page on "n" and "p"
  document.body.append(dialog);
  dialog.showModal();
}

export function offerLarge(article) {
  for (const item of all("img, .drawn > svg, .output.columns > pre", article)) {
    if (item.closest("a, [contenteditable]")) continue; // an editor has pictures of its own
    if (!item.nextElementSibling?.matches(".open-large")) {
      item.after(element("button", { className: "button open-large", textContent: "Open large" }));
    }
    Object.assign(item.nextElementSibling, { hidden: !isSqueezed(item), onclick: () => open(item) });
  }
}
