// What a reader does in the viewer of the bank's wiki. Each check throws if it fails.

const one = (selector) => [...document.querySelectorAll(selector)].find((it) => it.checkVisibility());
const every = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
const holding = (selector, text) => every(selector).find((it) => it.textContent.includes(text));
const isInView = (it) => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().top < innerHeight;

function check(holds, what) {
  if (!holds) throw new Error(`${what} (at ${location.hash})`);
}

/** The viewer's own listener was added first, so it has run when this resolves. */
function moved(move) {
  return new Promise((done) => {
    addEventListener("popstate", done, { once: true });
    move();
  });
}
const typeAddress = (hash) => moved(() => (location.hash = hash));

function type(input, text) {
  input.focus();
  input.value = text;
  input.dispatchEvent(new Event("input"));
}
const pressKey = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function openBestResult(query) {
  type(one("#search"), query);
  pressKey("Enter");
  const found = one(".found");
  check(found && isInView(found) && document.activeElement === found, `the match for ${query} is in view and has the focus`);
  return found;
}

function checkTablesFit() {
  const width = document.documentElement.clientWidth;
  check(every("th").every((cell) => cell.getBoundingClientRect().right <= width), "no column is cut off");
  check(every(".frame").every((frame) => frame.scrollWidth <= frame.clientWidth + 1), "no table scrolls sideways");
}

async function searchRanksNames() {
  check(openBestResult("credit limit").cells[0].textContent === "Credit limit", "a concept beats a mention");
  check(location.hash === "#glossary.md/credit-limit", "a concept has an address");
  const field = openBestResult("ACCT-CREDIT-LIMIT");
  check(field.cells[1].textContent === "ACCT-CREDIT-LIMIT", "the exact name beats a longer one");
  check(every("article mark").map((mark) => mark.textContent).join("").startsWith("ACCT-CREDIT-LIMIT"), "it is highlighted");
  await typeAddress("Posting.md");
  check(openBestResult("zebra").textContent.includes("A zebra") && scrollY > 0, "a result on the open page is scrolled to");
  pressKey("/");
  pressKey("ArrowDown");
  check(document.activeElement === one("#results a"), "the arrow keys reach the results");
  type(one("#search"), "");
}

async function dictionaryHasParts() {
  await typeAddress("data-dictionary.md");
  check(document.documentElement.scrollHeight < 2 * innerHeight, "the dictionary opens as a short list");
  holding("article a", "HISTORY-RECORD").click();
  check(location.hash.endsWith("/history-record") && every("article table").length === 1, "a record has an address");
  scrollTo(0, 1500);
  check(Math.abs(one("th").getBoundingClientRect().top) < 1, "the header sticks");
  type(one(".filter input"), "slot-25");
  check(every("tbody tr").length === 2 && one("output").value === "2 of 251 rows", "the filter keeps what matches");
  await typeAddress(location.hash.replace("history-record", "hist-slot-240"));
  check(isInView(holding("tr", "HIST-SLOT-240")), "an address shows a row that the filter hid");
  checkTablesFit();
  await typeAddress("data-access.md");
  check(holding("th", "Writes"), "the access table has its last column");
  checkTablesFit();
}

async function placesAreKept() {
  await typeAddress("Gone.md/purpose");
  check(one("h1").textContent === "No such page", "a page that is gone says so");
  await typeAddress("Posting.md/nowhere");
  check(one("#lost"), "a heading that is gone says so");
  holding("article h2 a", "Flow").click();
  check(location.hash === "#Posting.md/flow" && document.activeElement === holding("h2", "Flow"), "a heading links to itself");
  scrollBy(0, -40);
  const [top, link] = [scrollY, holding("article a", "Terms")];
  link.focus({ preventScroll: true });
  link.click();
  check(scrollY === 0 && document.activeElement === one("article"), "the new page has the focus");
  await moved(() => history.back());
  check(scrollY === top && document.activeElement === link, "Back returns to the same place");
}

async function citationsOpenTheSource() {
  const citation = holding(".cite", "POSTING.cbl:18-20");
  citation.focus();
  citation.click();
  const lines = every("#source .cited");
  check(lines.map((line) => line.dataset.line).join() === "18,19,20" && isInView(lines[0]), "the cited lines are in view");
  check(lines[1].textContent.includes("'Over the limit | <b>'"), "the source stays text");
  one("#source button").click();
  check(!one("#source") && document.activeElement === citation, "closing returns to the citation");
  holding("#tabs a", "Brief").click();
  holding("article a", "batch job NIGHTLY").click();
  check(document.activeElement === holding("h2", "batch job NIGHTLY"), "a way in leads to its trace");
}

async function onDesktop() {
  await searchRanksNames();
  await dictionaryHasParts();
  await placesAreKept();
  await citationsOpenTheSource();
}

async function onPhone() {
  openBestResult("zebra");
  check(!one("#results"), "the results make way for the page");
  await typeAddress("data-access.md");
  check(document.documentElement.scrollWidth <= innerWidth, "the page is no wider than the phone");
}

async function inDarkMode() {
  await typeAddress("Posting.md/flow");
  await Object.assign(one(".canvas img"), { loading: "eager" }).decode();
  const isDark = (color) => color.match(/\d+/g).slice(0, 3).every((channel) => channel < 60);
  check(isDark(getComputedStyle(one(".canvas")).backgroundColor), "a diagram's frame is dark");
  check(getComputedStyle(one(".canvas img")).filter.includes("invert(1)"), "a diagram is dark");
}

async function onPaper() {
  check(getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)", "paper is white");
  await typeAddress("Posting.md");
  check(every(".doubted").map((it) => it.textContent).join("") === "It then runs GHOST-STEP twice.", "the sentence is marked");
  check(holding("p .doubt", "is not in the code"), "the reason is printed with it");
  await typeAddress("data-access.md");
  checkTablesFit();
  await typeAddress("data-dictionary.md");
  holding("article a", "HISTORY-RECORD").click();
  type(document.querySelector(".part:not([hidden]) input"), "");
  check(every("tbody tr").length === 251, "every row is printed");
  checkTablesFit();
}
