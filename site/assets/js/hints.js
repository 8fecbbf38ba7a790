// Offer each hint only when the one before it has been opened.

import { all } from "./page.js";
import { read, update, watch } from "./store.js";

export function stepHints(help) {
  const key = `hints:${help.dataset.hints}`;
  const seen = () => read(key).seen ?? 0;
  all(".hint-step", help).forEach((hint, index) => {
    hint.ontoggle = () => update(key, { seen: Math.max(seen(), index + 1) });
    watch(() => (hint.hidden = index > seen()));
  });
}
