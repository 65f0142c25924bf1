// Tables that fit their page, with a filter, and the dictionary as one part at a time.

const FEWEST_ROWS_TO_FILTER = 12;
const ROWS_AT_FIRST = 100;
/** A word up to this long is never broken across lines. */
const LONGEST_WHOLE_WORD = 14;
const MOST_SHARE_OF_NAMES = 0.75;

const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);
const rowText = (row) => [...row.cells].map((cell) => cell.textContent).join(" ");

function textNodes(parent) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** Lets long names and paths break at their joints, so that no column is pushed off the page. */
function loosen(table) {
  const joints = /(?<=[/._:,(])(?=[^/._:\s])|(?<=\p{Ll})(?=\p{Lu})/u;
  const pieces = new RegExp(`.{1,${LONGEST_WHOLE_WORD + 6}}`, "gsu");
  const longWord = new RegExp(`(\\S{${LONGEST_WHOLE_WORD + 1},})`);
  for (const node of textNodes(table).filter((node) => longWord.test(node.data))) {
    const cut = (joint) => (/[^-]{21}/.test(joint) ? joint.match(pieces) : [joint]);
    const broken = (word) => word.split(joints).flatMap(cut).flatMap((piece) => [create("wbr"), piece]).slice(1);
    const parts = document.createDocumentFragment();
    node.data.split(longWord).forEach((part, at) => (at % 2 ? broken(part) : [part]).forEach((it) => parts.append(it)));
    node.replaceWith(parts);
  }
}

function addFilter(before, tables) {
  const rows = tables.flatMap(rowsOf);
  if (rows.length < FEWEST_ROWS_TO_FILTER) return;
  const input = create("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const status = create("output");
  const texts = new Map(rows.map((row) => [row, rowText(row).toLowerCase()]));
  const apply = () => {
    const words = wordsOf(input.value);
    let total = 0;
    for (const table of tables) {
      let count = 0;
      for (const row of rowsOf(table)) {
        row.hidden = !words.every((word) => texts.get(row).includes(word));
        count += !row.hidden;
        row.classList.toggle("later", count > ROWS_AT_FIRST);
      }
      const frame = table.parentNode;
      Object.assign(frame.querySelector(".more"), { hidden: count <= ROWS_AT_FIRST, textContent: `Show all ${counted(count, "row")}` });
      frame.hidden = count === 0;
      if (tables.length > 1 && frame.previousElementSibling?.matches("h2")) frame.previousElementSibling.hidden = frame.hidden;
      total += count;
    }
    status.value = `${words.length ? `${total.toLocaleString("en")} of ` : ""}${counted(rows.length, "row")}`;
  };
  for (const { parentNode: frame } of tables) {
    const showAll = () => {
      frame.classList.add("whole");
      focusOn(frame.querySelector("tr.later:not([hidden])"));
    };
    frame.append(create("button", { type: "button", className: "more", onclick: showAll }));
  }
  input.addEventListener("input", apply);
  before.before(create("div", { className: "filter" }, input, status));
  apply();
}

function focusOn(target) {
  if (!target.matches("a[href], input, button, summary, [tabindex]")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** Wraps what `target` holds in a link to its own address. */
function linkToItself(page, target, holder) {
  if (holder.querySelector("a")) return;
  holder.append(create("a", { href: addressOf(page, target.dataset.anchor), className: "self" }, ...holder.childNodes));
}

/** Makes a section of each component, and puts a list of them in front, the most widely used first. */
function divideDictionary(page) {
  const listed = [];
  for (const heading of all(page.article, "h2")) {
    const table = heading.nextElementSibling;
    const [level, name] = [headersOf(table).indexOf("Level"), nameColumn(table)];
    const isOutermost = (row) => row.cells[level]?.textContent === "01";
    const isRecord = (row) => isOutermost(row) && row.nextElementSibling && !isOutermost(row.nextElementSibling);
    const records = rowsOf(table).filter(isRecord);
    records.forEach((row) => row.classList.add("record"));
    const link = (target, text) => create("a", { href: addressOf(page, target.dataset.anchor) }, text);
    const [path, component = path] = heading.textContent.split("::");
    const cell = (row, header) => row.cells[headersOf(table).indexOf(header)]?.textContent ?? "";
    const meaning = (row) => (records.length === 1 && cell(row, "Business name") ? ` (${cell(row, "Business name")})` : "");
    const links = records.flatMap((row) => [", ", link(row, row.cells[name].textContent), meaning(row)]).slice(1);
    const users = new Set(rowsOf(table).flatMap((row) => cell(row, "Used by").split(", ")).filter(Boolean));
    const cells = [[link(heading, component)], links, [String(table.rows.length - 1)], [path]];
    listed.push({ users: users.size, row: create("tr", {}, ...cells.map((parts) => create("td", {}, ...parts))) });
    const section = create("section", { className: "part", hidden: true });
    heading.before(section);
    section.append(create("a", { href: addressOf(page), className: "up" }, "← All records"), heading, table);
  }
  if (!listed.length) return;
  const body = create("tbody", {}, ...listed.sort((a, b) => b.users - a.users).map(({ row }) => row));
  const head = create("tr", {}, ...["Component", "Records", "Fields", "File"].map((text) => create("th", {}, text)));
  const table = create("table", {}, create("thead", {}, head), body);
  if (!table.querySelector("td:nth-child(2) a")) [...table.rows].forEach((row) => row.cells[1].remove());
  page.article.querySelector(".part").before(create("section", { className: "part index" }, table));
}

const prepared = new WeakSet();

/** Readies a page, or a part of the dictionary, when it is first shown. */
function prepare(page, part) {
  if (prepared.has(part)) return;
  prepared.add(part);
  const tables = all(part, "table");
  all(part, ":is(h2, h3, h4, h5, h6)[data-anchor]").forEach((heading) => linkToItself(page, heading, heading));
  for (const table of tables) {
    const column = nameColumn(table);
    const addressed = page.kind === "reference" ? all(table, "tr[data-anchor]") : [];
    addressed.forEach((row) => linkToItself(page, row, row.cells[column]));
    loosen(table);
    table.classList.toggle("wide", table.rows[0].cells.length > 7);
    const frame = create("div", { className: "frame" });
    table.before(frame);
    frame.append(table);
  }
  // A page that is nothing but tables of one kind has one filter for all of them.
  if (tables.length > 1 && (page.kind === "reference" || page.tab === "Rules")) addFilter(part.querySelector("h2"), tables);
  else tables.forEach((table) => addFilter(table.parentNode, [table]));
}

/** Shows the part of the page that holds `place`, whatever was filtered out, and gives that part. */
function reveal(page, place) {
  placesOf(page);
  if (isDictionary(page) && !page.article.querySelector(".part")) divideDictionary(page);
  const parts = all(page.article, ".part");
  const shown = place?.closest(".part") ?? parts[0] ?? page.article;
  parts.forEach((part) => (part.hidden = part !== shown));
  prepare(page, shown);
  for (const input of place?.closest("[hidden]") ? all(shown, ".filter input") : []) {
    input.value = "";
    input.dispatchEvent(new Event("input"));
  }
  if (place?.matches(".later")) place.closest(".frame").classList.add("whole");
  fitTables(shown);
  return shown;
}

/**
 * Long names break only where they would crowd out the prose. A table that is too wide even so scrolls
 * by itself, since its header can stick to only one frame.
 */
function fitTables(parent) {
  const frames = all(parent, ".frame");
  const mark = (name, share) => {
    const isWider = frames.map((frame) => frame.firstChild.offsetWidth > frame.offsetWidth * share + 1);
    frames.forEach((frame, at) => frame.classList.toggle(name, isWider[at]));
  };
  const top = scrollY;
  frames.forEach(({ classList }) => classList.replace("tight", "narrowest") || classList.add("narrowest"));
  mark("tight", MOST_SHARE_OF_NAMES);
  frames.forEach(({ classList }) => classList.remove("narrowest"));
  mark("scrolls", 1);
  scrollTo(scrollX, top);
}
