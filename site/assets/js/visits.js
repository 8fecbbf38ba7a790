// Once Python is running, a link swaps the next page in, since leaving this one would end Python.

import { built } from "./catalog.js";
import { address, all, one } from "./page.js";

const SWAPPED = ["[data-md-component=container]", "[data-md-component=header-topic]", "[data-md-component=skip]"];
let shown = location.pathname;
let latest;

async function textAt(url) {
  const response = await fetch(url);
  if (!response.ok || response.redirected) throw new Error(`${url} is not simply there.`);
  return response.text();
}

/** The page at `url`, or null if the browser had better load it, as when the site has been published anew. */
async function fetchPage(url) {
  try {
    const [html, catalog] = await Promise.all([url, address("assets/js/catalog.js")].map(textAt));
    const page = new DOMParser().parseFromString(html, "text/html");
    return catalog.includes(built.course) && one(SWAPPED[0], page) ? page : null;
  } catch {
    return null;
  }
}

export function keepPythonBetweenPages(startPage) {
  async function visit(url, isNew) {
    latest = url;
    const page = await fetchPage(url);
    if (latest !== url) return;
    if (!page) return isNew ? location.assign(url) : location.reload();
    if (isNew) {
      history.replaceState({ scrollY }, "");
      history.pushState(null, "", url);
    }
    shown = url.pathname;
    document.title = page.title;
    for (const selector of SWAPPED) one(selector)?.replaceWith(one(selector, page) ?? "");
    one("#__drawer").checked = false;
    window.document$?.next(document); // the theme sets up its own parts again
    startPage();
    const target = document.getElementById(decodeURIComponent(url.hash.slice(1)));
    Object.assign(one("article"), { tabIndex: -1 }).focus({ preventScroll: true });
    if (target && !history.state) target.scrollIntoView();
    else scrollTo(0, history.state?.scrollY ?? 0);
  }

  for (const link of all("header a[href], link[rel=icon]")) link.href = link.href; // these outlast their page
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]:not([download], [target])");
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented);
    if (!link || !isPlain || !document.body.classList.contains("with-python")) return;
    const url = new URL(link.href, location.href);
    if (!url.href.startsWith(address("")) || !url.pathname.endsWith("/") || url.pathname === shown) return;
    event.preventDefault();
    visit(url, true);
  });
  addEventListener("popstate", () => {
    latest = null;
    if (location.pathname !== shown) visit(new URL(location.href), false);
  });
}
