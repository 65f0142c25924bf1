// Shows one page at a time, keeps the reader's place, and explains terms.

const MOST_ENTRIES_UNFOLDED = 30;
const LEAST_DIAGRAM_SCALE = 0.6;
const [side, search, results, tip] = ["side", "search", "results", "tip"].map(element);
const ancestors = (entry) => (entry.parent ? [...ancestors(entry.parent), entry.parent] : []);
const linkTo = (page, text, rest) => create("a", { href: addressOf(page), ...rest }, text);

all(element("tree"), "a").forEach((link, at) => {
  const entry = Object.assign(entries[at], { link });
  link.style.setProperty("--indent", Math.max(entry.depth - 1, 0));
  if (entry.parent?.depth) entry.parent.link.ariaExpanded = "false";
});

function showTree(current) {
  const open = current ? [...ancestors(current), current] : [];
  const foldsNothing = entries.length <= MOST_ENTRIES_UNFOLDED;
  for (const entry of entries) {
    entry.link.hidden = !foldsNothing && entry.depth > 1 && !open.includes(entry.parent);
    entry.link.ariaCurrent = entry === current ? "page" : null;
    if (entry.link.ariaExpanded) entry.link.ariaExpanded = String(foldsNothing || open.includes(entry));
  }
}

function showWaysOnward(page, part) {
  const entry = page?.entry;
  element("trail").replaceChildren(...(entry ? ancestors(entry) : []).map((above) => linkTo(above, above.title)));
  const tabs = entry?.tabs.length > 1 ? entry.tabs : [];
  element("tabs").replaceChildren(...tabs.map((tab) => linkTo(tab, tab.tab, { ariaCurrent: tab === page ? "page" : null })));
  const [previous, next] = [-1, 1].map((step) => entry && entries[entries.indexOf(entry) + step]);
  element("steps").replaceChildren(
    previous ? linkTo(previous, `← ${previous.title}`, { rel: "prev" }) : "",
    next ? linkTo(next, `${next.title} →`, { rel: "next" }) : "",
  );
  const headings = page ? all(part, part.matches(".part") ? "tr.record" : ":is(h2, h3)[data-anchor]") : [];
  const links = headings.map((place) => {
    const named = place.cells?.[nameColumn(place.closest("table"))] ?? place;
    return create("a", { href: addressOf(page, place.dataset.anchor), className: place.tagName }, named.textContent);
  });
  element("outline").hidden = links.length < 2;
  element("outline").querySelector("nav").replaceChildren(...links);
}

/** The outline stands open beside the page where there is room, and folded above it elsewhere. */
function foldOutline() {
  element("outline").open = getComputedStyle(element("outline")).position === "fixed";
}

function openSide(isOpen) {
  side.classList.toggle("open", isOpen);
  element("menu").ariaExpanded = String(isOpen);
}

// Each entry of the history has a number, under which its scroll position and focus are kept.
const visits = new Map();
let visit;
const leave = () => visits.set(visit, { top: scrollY, focus: document.activeElement });

/** `match` holds the block that a search found, and the pattern to highlight in it. */
function show(match) {
  const isFirst = visit === undefined;
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  visit = history.state.visit;
  const address = decoded(location.hash);
  const isSource = address.startsWith(SOURCE);
  const { page, anchor, place } = lookUp(isSource ? "" : address);
  const target = match?.block ?? place;

  element("source").close();
  tip.hidden = true;
  openSide(false);
  all(document, "article mark").forEach((mark) => mark.replaceWith(...mark.childNodes));
  document.querySelector(".found")?.classList.remove("found");
  for (const other of pages) other.article.hidden = other !== page;
  element("gone").hidden = Boolean(page);
  element("lost").hidden = !anchor || Boolean(place);
  all(document, "#gone code, #lost code").forEach((code) => (code.textContent = anchor || address));
  document.body.className = page?.kind ?? "";
  const part = page ? reveal(page, target) : element("gone");
  const title = page ? [part.matches(".part") && part.querySelector("h2")?.textContent, page.title] : ["No such page"];
  document.title = [...title, document.querySelector(".project").textContent].filter(Boolean).join(" · ");
  showTree(page?.entry);
  showWaysOnward(page, part);
  foldOutline();
  if (target?.matches("tr") || match?.block) target.classList.add("found");
  if (match?.block) highlight(match.block, match.pattern);

  const earlier = visits.get(visit) ?? history.state;
  const isTop = !target || target.matches("h1, .part > h2");
  if (earlier.top !== undefined) scrollTo(0, earlier.top);
  else if (isTop) scrollTo(0, 0);
  else target.scrollIntoView({ block: target.matches("h2, h3, h4, h5, h6") ? "start" : "center" });
  const wasInPage = earlier.focus?.closest("article") && earlier.focus.getClientRects().length;
  if (!isFirst || target) focusOn(wasInPage ? earlier.focus : (target ?? page?.article ?? part));
  if (isSource) showSource(address);
}

function follow(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const hash = link.getAttribute("href");
  if (decoded(hash).startsWith(SOURCE)) return showSource(decoded(hash));
  leave();
  const isHere = decoded(hash) === decoded(location.hash) && !link.match;
  history[isHere ? "replaceState" : "pushState"]({ visit: Math.random() }, "", hash);
  show(link.match);
  results.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (link.match) link.ariaCurrent = "true";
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

function press(event) {
  const { key, target } = event;
  if (key === "Escape") tip.hidden = true;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const stops = [search, ...(results.hidden ? [] : all(results, "a"))];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && stops.includes(target)) stops[stops.indexOf(target) + step]?.focus();
  else if (key === "Enter" && target === search) stops[1]?.click();
  else if (key === "/" && !target.matches("input")) {
    element("source").close();
    search.focus();
    search.select();
  } else return;
  event.preventDefault();
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  leave();
  show();
});
// For a reload, and for the way back from another site.
addEventListener("beforeunload", () => history.replaceState({ visit, top: scrollY }, ""));
// Paper cannot be unfolded.
addEventListener("beforeprint", () => all(document, "footer details, details.notice").forEach((it) => (it.open = true)));
addEventListener("click", follow);
addEventListener("click", ({ target }) => target.matches(".canvas img") && target.classList.toggle("zoomed"));
addEventListener("mouseover", explain);
addEventListener("focusin", explain);
addEventListener("keydown", press);
// A phone changes the height with every scroll, which moves nothing.
let width = innerWidth;
addEventListener("resize", () => {
  if (width === innerWidth) return;
  width = innerWidth;
  fitTables(document.querySelector("article:not([hidden])"));
  foldOutline();
});
search.addEventListener("input", showResults);
for (const event of ["input", "focus"]) search.addEventListener(event, () => search.value && openSide(true));
element("menu").addEventListener("click", () => {
  search.value = "";
  showResults();
  openSide(!side.classList.contains("open"));
});
// A diagram shrinks to fit only while its text stays legible, and then scrolls.
for (const image of all(document, ".canvas img[width]")) {
  image.style.setProperty("--least", `${image.getAttribute("width") * LEAST_DIAGRAM_SCALE}px`);
}
show();
