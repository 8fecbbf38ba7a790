// Show each page's article in turn in the page that is open, and list what a reader could not read.
async (pages) => {
  const SMALLEST_LABEL = 11; // pixels
  const SMALLEST_PICTURE = 0.75; // of its own width
  const { fit } = await import(document.querySelector("script[src$='main.js']").src.replace("main.js", "fit.js"));
  const article = document.querySelector("article");
  const all = (selector, within = article) => [...within.querySelectorAll(selector)];
  const opensLarge = (item) => item.nextElementSibling?.matches(".open-large:not([hidden])");

  async function show(address, html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const picture of all("img", page)) {
      Object.assign(picture, { loading: "eager", src: new URL(picture.getAttribute("src"), address) });
    }
    for (const details of all("details", page)) details.open = true;
    article.replaceChildren(...page.querySelector("article").childNodes);
    await Promise.all(all("img").map((picture) => picture.decode()));
    await fit(article);
  }

  function* faults() {
    const edge = article.parentElement.getBoundingClientRect().right + 1;
    for (const item of all("p, li, h1, h2, h3, pre, pre > code, table, td, img, div:not(svg *), .drawn > svg")) {
      const scrolls = item.scrollWidth > item.clientWidth + 1 && getComputedStyle(item).overflowX !== "visible";
      if (scrolls || item.getBoundingClientRect().right > edge) yield ["cut off", item];
    }
    if (document.documentElement.scrollWidth > innerWidth) yield ["wider than the screen", article];
    for (const listing of all("pre.diagram")) yield ["not drawn", listing];
    for (const svg of all(".drawn > svg")) {
      const sizes = all("text, .nodeLabel", svg).map((label) => parseFloat(getComputedStyle(label).fontSize));
      const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
      if (Math.min(...sizes) * scale < SMALLEST_LABEL && !opensLarge(svg)) yield ["small labels", svg];
    }
    for (const picture of all("img:not(a *)")) {
      if (picture.width < picture.naturalWidth * SMALLEST_PICTURE && !opensLarge(picture)) yield ["small", picture];
    }
    for (const cell of all("td")) {
      if (cell.textContent.length > 40 && cell.offsetWidth < 140) yield ["squeezed", cell];
    }
  }

  const found = { faults: [], diagrams: 0 };
  for (const [address, html] of Object.entries(pages)) {
    await show(address, html);
    found.diagrams += all(".drawn > svg").length;
    for (const [fault, item] of faults()) found.faults.push(`${address}: ${fault}: ${item.outerHTML.slice(0, 120)}`);
  }
  return found;
}
