// "Earlier versions": each can be read before it is brought back, and is named by what is its own.

import { element, one } from "./page.js";
import { watch } from "./store.js";

const linesOf = (source) => source.split("\n").map((line) => line.trim()).filter(Boolean);

/** A line that none of the others has, or failing that one that the stub lacks. */
function ownLine(source, others, stub) {
  const added = linesOf(source).filter((line) => !linesOf(stub).includes(line));
  const elsewhere = new Set(others.flatMap(linesOf));
  return added.find((line) => !elsewhere.has(line)) ?? added.at(-1) ?? "";
}

export function listEarlier(box, answer, bringBack) {
  function entry({ source, time }, place, versions) {
    const others = versions.map((each) => each.source).toSpliced(place, 1);
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    const length = source.trimEnd().split("\n").length;
    const summary = element("summary", { textContent: length === 1 ? `${when}, one line` : `${when}, ${length} lines` });
    summary.append(element("code", { textContent: ownLine(source, others, answer.stub) }));
    const button = element("button", { className: "button", textContent: "Bring this version back" });
    button.onclick = () => {
      bringBack(source);
      box.open = false;
      one("summary", box).focus();
    };
    const details = element("details", { className: "version" });
    const listing = element("pre", { textContent: source, tabIndex: 0 });
    details.ontoggle = () => (listing.scrollTop = listing.scrollHeight); // the task is first, and the work last
    details.append(summary, listing, button);
    return details;
  }

  let shown;
  watch(() => {
    const versions = answer.earlier;
    if (shown === JSON.stringify(versions)) return; // or an open entry would close at every key
    shown = JSON.stringify(versions);
    one("div", box).replaceChildren(...versions.map(entry));
    box.hidden = !versions.length;
  });
}
