// Finding claims. The matches are the cards themselves, moved into one list with the best first.
// Users' text only ever enters the page through textContent.

const cards = [...document.querySelectorAll(".claim")];
const searchBox = document.getElementById("search");
const verdictButtons = [...document.querySelectorAll(".filters button")];
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
const normal = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();
const homes = new Map(); // of each card that has been moved, the mark that keeps its place
let entries;

// A claim is found by what it says, and not by the claims that it links to. The fields are in order of weight.
function entryOf(card) {
  const text = (selector) => [...card.querySelectorAll(selector)].map((part) => part.textContent).join(" ");
  const fields = [card.dataset.title, text(".source .id"), text(".statement, .searched, .source"), text(".code")];
  card.querySelector("summary").dataset.paper = card.closest(".paper").querySelector("h2").textContent;
  let sofar = "";
  return { card, fields: fields.map((field) => (sofar += ` ${normal(field)}`).trim()) };
}

// "lemma 1" is not in "lemma 12", nor "theorem 2" in "theorem 2.1".
function pattern(term) {
  const literal = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(/[a-z] [0-9.]*[0-9]$/.test(term) ? `${literal}(?!\\.?[0-9])` : literal);
}

// Lower is better, and null is no match.
function rank({ fields }, query, terms) {
  const [title] = fields;
  if (!query || title === query) return 0;
  const field = fields.findIndex((text) => terms.every((term) => term.test(text)));
  if (field === 0 && title.startsWith(query)) return 1;
  if (field === 0 || field === 1) return 2 + field;
  if (title.includes(query)) return 4;
  return field < 0 ? null : 3 + field;
}

function matching({ query, verdicts }) {
  entries ??= cards.map(entryOf);
  const words = normal(query);
  // A number stays with the word before it, so "lemma 3" does not find every lemma with a 3 in its code.
  const terms = words.split(/ (?!\d)/).map(pattern);
  return entries
    .filter(({ card }) => !verdicts.length || verdicts.includes(card.dataset.verdict))
    .map((entry) => ({ card: entry.card, rank: rank(entry, words, terms) }))
    .filter((match) => match.rank !== null)
    .sort((a, b) => a.rank - b.rank)
    .map((match) => match.card);
}

const isFiltering = ({ query, verdicts }) => Boolean(query.trim() || verdicts.length);

function showMatches(filter) {
  for (const [card, home] of homes) home.replaceWith(card);
  homes.clear();
  if (searchBox.value !== filter.query) searchBox.value = filter.query;
  for (const button of verdictButtons) {
    button.setAttribute("aria-pressed", filter.verdicts.includes(button.dataset.verdict));
  }
  document.getElementById("whole").hidden = isFiltering(filter);
  document.getElementById("matches").hidden = !isFiltering(filter);
  if (!isFiltering(filter)) return;
  const found = matching(filter);
  for (const card of found) {
    homes.set(card, document.createComment(""));
    card.replaceWith(homes.get(card));
    document.getElementById("matched").append(card);
  }
  const chosen = verdictButtons.filter(isPressed).map((button) => button.dataset.name);
  const asked = [filter.query.trim() && `“${filter.query.trim()}”`, chosen.join(" or ")].filter(Boolean).join(", ");
  document.getElementById("shown").textContent = `${found.length} of ${cards.length} claims match: ${asked}.`;
}

function filterInControls() {
  return { query: searchBox.value, verdicts: verdictButtons.filter(isPressed).map((button) => button.dataset.verdict) };
}

function filterInAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const known = verdictButtons.map((button) => button.dataset.verdict);
  return { query: fields.get("q") ?? "", verdicts: fields.getAll("verdict").filter((name) => known.includes(name)) };
}

function addressOf({ query, verdicts }) {
  const fields = [...(query ? [["q", query]] : []), ...verdicts.map((verdict) => ["verdict", verdict])];
  return `#${new URLSearchParams(fields)}`;
}
