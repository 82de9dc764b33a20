// The theme, the search and filter, and links that lead into a filtered list or the graph.
// Users' text only ever enters the page through textContent.
const root = document.documentElement;
root.classList.add("scripted");

document.getElementById("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
});

const search = document.getElementById("search");
const filters = [...document.querySelectorAll(".filters button")];
const cards = [...document.querySelectorAll(".claim")];
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
let cardTexts;

// A claim is found by what it says, not by the claims that it links to.
function ownText(card) {
  const parts = card.querySelectorAll(":scope > header, .statement, .searched, .code");
  return [...parts].map((part) => part.textContent).join(" ").replace(/\s+/g, " ").toLowerCase();
}

function applyFilter() {
  cardTexts ??= cards.map(ownText);
  // A number stays with the word before it, so "lemma 3" does not find every lemma with a 3 in its code.
  const terms = search.value.toLowerCase().trim().replace(/\s+/g, " ").split(/ (?!\d)/);
  const verdicts = filters.filter(isPressed).map((button) => button.dataset.verdict);
  cards.forEach((card, index) => {
    const wanted = !verdicts.length || verdicts.includes(card.dataset.verdict);
    card.hidden = !(wanted && terms.every((term) => cardTexts[index].includes(term)));
  });
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".claim:not([hidden])");
  }
  const count = cards.filter((card) => !card.hidden).length;
  const status = count === cards.length ? "" : `Filtered: ${count} of ${cards.length} claims shown.`;
  document.getElementById("shown").textContent = status;
}

search.addEventListener("input", applyFilter);
for (const button of filters) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", !isPressed(button));
    applyFilter();
  });
}

function follow(hash) {
  const id = hash.slice(1);
  if (id.startsWith("rests-") && proofGraph?.show(id.slice("rests-".length))) {
    document.getElementById("proofs").scrollIntoView();
  }
  const target = document.getElementById(id);
  if (target?.matches(".claim[hidden]")) {
    search.value = "";
    for (const button of filters) button.setAttribute("aria-pressed", false);
    applyFilter();
    target.scrollIntoView();
  }
}

const graphData = document.getElementById("graph-data");
const proofGraph = graphData && createProofGraph(JSON.parse(graphData.textContent));
addEventListener("hashchange", () => follow(location.hash));
// A link to where the address already points raises no hashchange.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.getAttribute("href") === location.hash) follow(location.hash);
});
follow(location.hash);
