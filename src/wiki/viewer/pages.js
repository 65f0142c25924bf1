"use strict";
// The pages and the places in them. Page text is only ever read and written as text, never as markup.

const element = (id) => document.getElementById(id);
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function create(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

// An entry of the tree is the first of its module's tabs.
const pages = [];
const entries = [];
for (const article of all(document, "article[data-kind]")) {
  const { title, kind, tab, depth } = article.dataset;
  const page = { article, file: article.id, title, kind, tab };
  if (depth) {
    const parent = entries.findLast((entry) => entry.depth < Number(depth));
    entries.push(Object.assign(page, { depth: Number(depth), parent, tabs: [] }));
  }
  page.entry = entries.at(-1);
  page.entry.tabs.push(page);
  pages.push(page);
}

const addressOf = (page, anchor) => `#${page.file}${anchor ? `/${anchor}` : ""}`;
const isDictionary = (page) => page.kind === "reference" && page.file === "data-dictionary.md";
const slug = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu)?.join("-").slice(0, 80) ?? "row";
const headersOf = (table) => [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
const rowsOf = (table) => all(table, "tbody tr");

/** The column that says what each row is about. */
function nameColumn(table) {
  return Math.max(headersOf(table).findIndex((header) => header === "Name" || header === "Route"), 0);
}

/** A page's headings and rows by their anchors. A row of the dictionary has its heading's in front. */
function placesOf(page) {
  if (page.places) return page.places;
  const places = new Map(all(page.article, "[data-anchor]").map((heading) => [heading.dataset.anchor, heading]));
  const repeats = new Map();
  let prefix = "";
  for (const block of all(page.article, "h2, table")) {
    if (block.matches("h2")) {
      prefix = isDictionary(page) ? `${block.dataset.anchor}/` : "";
      continue;
    }
    const column = nameColumn(block);
    for (const row of rowsOf(block)) {
      const stem = prefix + slug(row.cells[column].textContent);
      let anchor = stem;
      while (places.has(anchor)) {
        repeats.set(stem, (repeats.get(stem) ?? 0) + 1);
        anchor = `${stem}-${repeats.get(stem)}`;
      }
      row.dataset.anchor = anchor;
      places.set(anchor, row);
    }
  }
  return (page.places = places);
}

function decoded(hash) {
  try {
    return decodeURIComponent(hash.slice(1));
  } catch {
    return hash.slice(1);
  }
}

/** `page` is missing if the address names none, and `place` if the page lacks the anchor. */
function lookUp(address) {
  if (!address) return { page: pages[0] };
  const named = (name) => pages.find(({ file }) => name === file || name.startsWith(`${file}/`));
  const page = named(address);
  const anchor = page && address.slice(page.file.length + 1);
  return { page, anchor, place: anchor ? placesOf(page).get(anchor) : undefined };
}
