// Search over every heading, row and paragraph, with exact names first.

const MOST_RESULTS = 40;
const EXCERPT_BEFORE = 30;
const EXCERPT_LENGTH = 130;
/** Columns that hold other names for what a row is about. */
const OTHER_NAMES = ["Business name", "Spellings", "Runs", "Handler"];

/** "ACCT-CREDIT-LIMIT", "acctCreditLimit" and "acct credit limit" are one name. */
const squeezed = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

let searchable;

/** What a list item says itself, without the list below it. */
function ownText(block) {
  const own = [...block.childNodes].filter((node) => !node.matches?.("ul, ol, p, pre, figure"));
  return own.map((node) => node.textContent).join("");
}

function blocksOf(page) {
  placesOf(page);
  const blocks = [];
  const add = (block, anchor, names, text, under) =>
    blocks.push({ page, block, anchor, names, keys: names.map(squeezed), text, lower: `${names[0] ?? ""} ${text}`.toLowerCase(), under });
  if (page === page.entry) add(null, "", [page.title], "", "");
  let [anchor, under] = ["", ""];
  for (const block of all(page.article, "[data-anchor]:not(tr), table, p, li, pre")) {
    if (block.closest("figure, .notice, footer, .index")) continue;
    if (block.matches("table")) {
      const column = nameColumn(block);
      const others = headersOf(block).flatMap((header, at) => (OTHER_NAMES.includes(header) ? [at] : []));
      for (const row of rowsOf(block)) {
        const cells = [...row.cells].map((cell) => cell.textContent);
        const names = [cells[column], ...others.flatMap((at) => cells[at].split(", "))];
        add(row, row.dataset.anchor, names, cells.filter((cell, at) => cell && at !== column).join(" · "), under);
      }
    } else if (block.dataset.anchor === undefined) {
      add(block, anchor, [], ownText(block), under);
    } else {
      const name = block.textContent.split("::").at(-1);
      [anchor, under] = block.matches("h1") ? ["", ""] : [block.dataset.anchor, name];
      if (name !== page.title) add(block, anchor, [name], "", "");
    }
  }
  return blocks;
}

/** 0 if the block does not match. A name that is the query comes first, and one that starts with it next. */
function rank({ keys, lower }, query) {
  if (query.key && keys[0] === query.key) return 7;
  if (query.key && keys.includes(query.key)) return 6;
  if (!query.words.every((word) => lower.includes(word))) return query.key && keys[0]?.includes(query.key) ? 2 : 0;
  if (query.key && keys[0]?.startsWith(query.key)) return 5;
  if (query.key && keys[0]?.includes(query.key)) return 4;
  return lower.includes(query.phrase) ? 3 : 1;
}

/** All matches, the best first. Of equals, a page or a heading leads, then a concept, then the shorter name. */
function find(text) {
  searchable ??= pages.flatMap(blocksOf);
  const query = { words: wordsOf(text), phrase: wordsOf(text).join(" "), key: squeezed(text) };
  const matches = searchable.map((found) => ({ found, rank: rank(found, query) })).filter((match) => match.rank);
  const isRow = ({ found }) => Number(found.block?.tagName === "TR");
  const length = ({ found, rank }) => (rank === 4 || rank === 5 ? found.keys[0].length : 0);
  const isMention = ({ found, rank }) => Number(rank > 5 && found.page.kind !== "reference");
  const isConcept = ({ found }) => Number(found.page.file === "glossary.md");
  matches.sort((a, b) => b.rank - a.rank || isRow(a) - isRow(b) || isMention(a) - isMention(b) || isConcept(b) - isConcept(a) || length(a) - length(b));
  return matches.map(({ found }) => found);
}

/** Matches the whole query however its words are joined, or else any one of them. */
function patternOf(text) {
  const escaped = (word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const joined = text.match(/[\p{L}\p{N}]+/gu)?.join("[^\\p{L}\\p{N}]?");
  return new RegExp([joined, ...wordsOf(text).map(escaped)].filter(Boolean).join("|"), "giu");
}

function highlight(parent, pattern) {
  let end = 0;
  const nodes = textNodes(parent).map((node) => ({ node, start: end, end: (end += node.length) }));
  const matches = [...nodes.map(({ node }) => node.data).join("").matchAll(pattern)];
  // From the last match to the first, so that each cut leaves the earlier offsets as they are.
  for (const { index, 0: match } of matches.reverse()) {
    for (const { node, start } of nodes.filter((it) => it.start < index + match.length && index < it.end)) {
      const range = new Range();
      range.setStart(node, Math.max(index - start, 0));
      range.setEnd(node, Math.min(index + match.length - start, node.length));
      range.surroundContents(create("mark"));
    }
  }
  return parent;
}

function resultLink(found, pattern) {
  const { page, anchor, names, text, under } = found;
  const start = Math.max(text.search(pattern) - EXCERPT_BEFORE, 0);
  const excerpt = `${start ? "…" : ""}${text.slice(start, start + EXCERPT_LENGTH)}${text.length > start + EXCERPT_LENGTH ? "…" : ""}`;
  const trail = [page.title, page.kind === "facts" && page.tab, under].filter(Boolean).join(" › ");
  const lines = [
    names[0] && highlight(create("strong", {}, names[0].slice(0, EXCERPT_LENGTH)), pattern),
    excerpt && highlight(create("span", { className: "excerpt" }, excerpt), pattern),
    create("small", {}, found.block ? trail : "Page"),
  ];
  return create("a", { href: addressOf(page, anchor), match: { block: found.block, pattern } }, ...lines.filter(Boolean));
}

function showResults() {
  const text = element("search").value.trim();
  element("tree").hidden = Boolean(text);
  element("results").hidden = !text;
  if (!text) return;
  const matches = find(text);
  const pattern = patternOf(text);
  const cut = matches.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ` : "";
  const status = matches.length ? `${cut}${counted(matches.length, "result")}` : "Nothing holds all of these words.";
  const links = matches.slice(0, MOST_RESULTS).map((found) => resultLink(found, pattern));
  element("results").replaceChildren(create("p", { role: "status" }, status), ...links);
  element("results").scrollTop = 0;
}
