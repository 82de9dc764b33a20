// Moving about. The address says what is shown, and each entry of the history remembers where the reader was:
// the folds that were open, the proofs that were drawn, the scroll and the focus.

const root = document.documentElement;
root.classList.add("scripted");
const index = document.getElementById("index");
const narrow = matchMedia("(max-width: 60rem)");
const folds = [...document.querySelectorAll("main details")];
const graphs = createProofGraphs(JSON.parse(document.getElementById("graph-data").textContent));
const places = new Map();
let here; // the key of the current entry of the history
let beforeSearch; // the address and the place from which the search began

function currentPlace() {
  const open = new Set(folds.filter((fold) => fold.open));
  return { open, drawn: graphs.map((graph) => graph.shown()), top: scrollY, focus: document.activeElement };
}

function restore({ open, drawn, top, focus }) {
  for (const fold of folds) fold.open = open.has(fold);
  graphs.forEach((graph, position) => graph.show(drawn[position]));
  scrollTo(0, top);
  if (!focus) return;
  // A box of the graph may have been drawn afresh.
  const twin = () => document.querySelector(`.graph a[href="${focus.getAttribute("href")}"]`);
  document.activeElement.blur();
  (focus.isConnected ? focus : twin())?.focus({ preventScroll: true });
}

function reveal(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function arriveAt(target, focus = target.querySelector(":scope > summary") ?? target) {
  target.scrollIntoView();
  if (!focus.matches("summary")) focus.tabIndex = -1;
  focus.focus({ preventScroll: true });
}

function follow(hash) {
  showMatches(filterInAddress(hash));
  const id = hash.slice(1);
  const restsOn = id.replace(/^rests-/, "");
  const graph = id !== restsOn && graphs.find((graph) => graph.has(restsOn));
  const target = graph ? graph.fold : document.getElementById(restsOn);
  if (!target) return scrollTo(0, 0);
  reveal(target);
  if (!graph) return arriveAt(target);
  graph.show(restsOn);
  arriveAt(target, target.querySelector("h4"));
}

function nameEntry() {
  here = Math.random();
  history.replaceState({ key: here }, "");
}

function newEntry(hash) {
  places.set(here, currentPlace());
  history.pushState(null, "", hash);
  nameEntry();
}

addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (!hash?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  newEntry(hash);
  if (narrow.matches) index.open = false;
  follow(hash);
});

addEventListener("popstate", (event) => {
  places.set(here, currentPlace());
  const place = places.get(event.state?.key);
  if (place) {
    here = event.state.key;
    showMatches(filterInAddress(location.hash));
    restore(place);
  } else {
    nameEntry();
    follow(location.hash);
  }
});

// A whole search is one entry of the history, however many keys it took.
function filterBy(filter) {
  const wasFiltering = isFiltering(filterInAddress(location.hash));
  if (isFiltering(filter)) {
    if (!wasFiltering) {
      beforeSearch = { hash: location.hash, place: currentPlace() };
      newEntry(location.href);
    }
    history.replaceState(history.state, "", addressOf(filter));
    showMatches(filter);
    scrollTo(0, 0);
  } else if (wasFiltering) {
    history.replaceState(history.state, "", beforeSearch?.hash || "#");
    showMatches(filter);
    if (beforeSearch) restore({ ...beforeSearch.place, focus: null });
  }
}

searchBox.addEventListener("input", () => filterBy(filterInControls()));
searchBox.addEventListener("keydown", (event) => {
  const first = document.querySelector("#matched > .claim");
  if (event.key !== "Enter" || !first) return;
  event.preventDefault();
  first.open = true;
  first.querySelector("summary").focus();
});
for (const button of verdictButtons) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", !isPressed(button));
    filterBy(filterInControls());
  });
}
document.getElementById("clear").addEventListener("click", () => {
  filterBy({ query: "", verdicts: [] });
  searchBox.focus({ preventScroll: true });
});

for (const button of document.querySelectorAll(".unfold")) {
  button.addEventListener("click", () => button.closest(".paper").querySelectorAll(".claim.printed").forEach(reveal));
}

// Browsers older than the style sheet's `::details-content` print only what is open.
let beforePrint;
addEventListener("beforeprint", () => {
  beforePrint = { ...currentPlace(), focus: null };
  document.querySelectorAll(".printed").forEach(reveal);
});
addEventListener("afterprint", () => beforePrint && restore(beforePrint));

document.getElementById("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
});

index.open = !narrow.matches;
narrow.addEventListener("change", () => (index.open = !narrow.matches));
history.scrollRestoration = "manual";
nameEntry();
if (location.hash) follow(location.hash);
