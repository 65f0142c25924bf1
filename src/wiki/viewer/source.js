// The panel in which a citation opens its source.

const SOURCE = "source/";
const LINES_ABOVE = 4;

/** `address` is `source/PATH`, with `:FIRST-LAST` after it for some of the lines. */
function showSource(address) {
  const [, path, first, last = first] = address.slice(SOURCE.length).match(/^(.*?)(?::(\d+)(?:-(\d+))?)?$/s);
  const listing = all(document, "template[data-path]").find((template) => template.dataset.path === path);
  const panel = element("source");
  const code = panel.querySelector("pre");
  const gap = (from, to) => from <= to && code.append(create("div", { className: "gap" }, `Lines ${from} to ${to} are not in this site.`));
  code.replaceChildren(listing ? "" : create("div", { className: "gap" }, "This file is not in this site."));
  let number = 1;
  for (const stretch of listing?.content.children ?? []) {
    gap(number, stretch.dataset.first - 1);
    number = Number(stretch.dataset.first);
    for (const text of stretch.textContent.split("\n")) {
      const line = create("div", { className: number >= first && number <= last ? "cited" : "" }, text);
      line.dataset.line = number++;
      code.append(line);
    }
  }
  gap(number, Number(listing?.dataset.lines));
  const lines = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  panel.querySelector("h2").textContent = first ? `${path}, ${lines}` : path;
  if (!panel.open) panel.showModal();
  const cited = code.querySelector(".cited");
  code.scrollTo(0, cited ? cited.offsetTop - LINES_ABOVE * cited.offsetHeight : 0);
  code.focus();
}

// A click on the backdrop reaches the dialog itself.
element("source").addEventListener("click", ({ target, currentTarget }) => {
  if (target === currentTarget || target.matches("button")) currentTarget.close();
});
