
"use strict";
// Shows one page at a time, searches all of them, and explains terms. Page text is only ever read
// and written as text, never as markup.

const MAX_RESULTS = 40;
const MAX_OUTLINE = 80;
const element = (id) => document.getElementById(id);
const [tree, results, search, tip] = ["tree", "results", "search", "tip"].map(element);

function create(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

const pages = [];
for (const link of tree.querySelectorAll("a")) {
  const file = link.getAttribute("href").slice(1);
  const depth = Number(link.dataset.depth);
  const parent = pages.findLast((page) => page.depth < depth);
  pages.push({ link, file, depth, parent, title: link.textContent, article: element(file) });
  link.style.setProperty("--indent", Math.max(depth - 1, 0));
  if (parent?.depth) parent.link.ariaExpanded = "false";
}
const ancestors = (page) => (page.parent ? [...ancestors(page.parent), page.parent] : []);
const linkTo = (page, text, rest) => create("a", { href: `#${page.file}`, ...rest }, text);

function addressed() {
  try {
    return decodeURIComponent(location.hash.slice(1)).split("/");
  } catch {
    return [];
  }
}

function showTree(current) {
  const open = [...ancestors(current), current];
  const foldsNothing = pages.length <= 30;
  for (const page of pages) {
    page.link.hidden = !foldsNothing && page.depth > 1 && !open.includes(page.parent);
    page.link.ariaCurrent = page === current ? "page" : null;
    if (page.link.ariaExpanded) page.link.ariaExpanded = String(foldsNothing || open.includes(page));
  }
  element("side").classList.remove("open");
}

function showWaysOnward(current) {
  element("trail").replaceChildren(...ancestors(current).map((page) => linkTo(page, page.title)));
  const [previous, next] = [-1, 1].map((step) => pages[pages.indexOf(current) + step]);
  element("steps").replaceChildren(
    previous ? linkTo(previous, `← ${previous.title}`, { rel: "prev" }) : "",
    next ? linkTo(next, `${next.title} →`, { rel: "next" }) : "",
  );
  const headings = [...current.article.querySelectorAll("h2, h3")].slice(0, MAX_OUTLINE);
  const links = headings.map(({ tagName, dataset, textContent }) =>
    create("a", { href: `#${current.file}/${dataset.anchor}`, className: tagName }, textContent),
  );
  element("outline").replaceChildren(links.length ? create("h2", {}, "On this page") : "", ...links);
}

function show() {
  const [file, anchor] = addressed();
  const current = pages.find((page) => page.file === file) ?? pages[0];
  for (const page of pages) page.article.hidden = page !== current;
  document.title = `${current.title} · ${document.querySelector(".project").textContent}`;
  showTree(current);
  showWaysOnward(current);
  tip.hidden = true;
  const heading = anchor && current.article.querySelector(`[data-anchor="${CSS.escape(anchor)}"]`);
  const [word] = searchWords();
  const blocks = word ? [...current.article.querySelectorAll("p, li, tr")] : [];
  const match = blocks.find((block) => block.textContent.toLowerCase().includes(word));
  if (heading) heading.scrollIntoView();
  else if (match) match.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
}

function searchWords() {
  return search.value.toLowerCase().split(/\s+/).filter(Boolean);
}

function searchableText(article) {
  const prose = [...article.children].filter((block) => !block.matches("figure, .notice"));
  const cells = (block) => (block.rows ? [...block.querySelectorAll("th, td")] : [block]);
  return prose.flatMap(cells).map((block) => block.textContent).join(" ").replace(/\s+/g, " ");
}

function result(page, word) {
  const at = page.lower.indexOf(word);
  const end = at + word.length;
  const excerpt =
    at < 0
      ? [page.text.slice(0, 90)]
      : [at > 40 ? "…" : "", page.text.slice(Math.max(at - 40, 0), at), create("mark", {}, page.text.slice(at, end)), page.text.slice(end, end + 60)];
  return create("a", { href: `#${page.file}` }, create("strong", {}, page.title), create("small", {}, ...excerpt, "…"));
}

function showResults() {
  const words = searchWords();
  tree.hidden = words.length > 0;
  results.hidden = !tree.hidden;
  if (results.hidden) return;
  const scored = pages.map((page) => {
    page.text ??= searchableText(page.article);
    page.lower ??= page.text.toLowerCase();
    const uses = (word) => (page.title.toLowerCase().includes(word) ? 100 : 0) + page.lower.split(word, 20).length - 1;
    return { page, score: Math.min(...words.map(uses)) };
  });
  const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const links = best.slice(0, MAX_RESULTS).map(({ page }) => result(page, words[0]));
  results.replaceChildren(...(links.length ? links : [create("p", {}, "No page holds all of these words.")]));
}

function explain({ target }) {
  const term = target.closest?.(".term");
  tip.hidden = !term;
  if (!term) return;
  const { name, definition, about } = term.dataset;
  [name, definition, about].forEach((text, line) => (tip.children[line].textContent = text));
  const box = term.getBoundingClientRect();
  const fitsBelow = box.bottom + tip.offsetHeight + 16 < innerHeight;
  tip.style.left = `${Math.max(Math.min(box.left, innerWidth - tip.offsetWidth - 24), 8)}px`;
  tip.style.top = `${fitsBelow ? box.bottom + 8 : box.top - tip.offsetHeight - 8}px`;
}

addEventListener("hashchange", show);
addEventListener("mouseover", explain);
addEventListener("focusin", explain);
addEventListener("click", ({ target }) => target.matches?.(".canvas img") && target.classList.toggle("zoomed"));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") tip.hidden = true;
  if (event.target === search && event.key === "Enter") results.querySelector("a")?.click();
  if (event.target !== search && event.key === "/") {
    event.preventDefault();
    search.focus();
  }
});
search.addEventListener("input", showResults);
element("menu").addEventListener("click", () => element("side").classList.toggle("open"));
show();
