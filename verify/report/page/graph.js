// The proof graph: premises above, conclusions below. It is laid out here, not when the
// report is written, so that every claim has a view of what it rests on at no cost in file size.
"use strict";

const BOX = { width: 132, line: 14, gapX: 10, gapY: 44, lane: 2, characters: 19 };

function element(tag, attributes = {}, ...children) {
  const drawn = ["svg", "path", "rect", "text", "title", "svg:a"].includes(tag);
  const node = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.replace("svg:", ""))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function reach(start, neighbours) {
  const seen = new Set([start]);
  for (const claim of seen) for (const next of neighbours(claim)) seen.add(next);
  return seen;
}

// Premises first. The loader refuses cycles; in an edited results file, a cycle's claims come last.
function inOrder(claims) {
  const waiting = new Map(claims.map((claim) => [claim, claim.premises.length]));
  const order = new Set(claims.filter((claim) => !claim.premises.length));
  for (const claim of order) {
    for (const user of claim.users.filter((user) => waiting.has(user))) {
      waiting.set(user, waiting.get(user) - 1);
      if (!waiting.get(user)) order.add(user);
    }
  }
  return [...new Set([...order, ...claims])];
}

function wrapped(text) {
  const lines = [""];
  for (const word of text.match(new RegExp(`[^ _]{1,${BOX.characters}}[ _]*|[ _]+`, "gu")) ?? []) {
    const full = (lines.at(-1) + word).trimEnd().length > BOX.characters;
    if (lines.at(-1) && (full || lines.at(-1).endsWith(": "))) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.length > 4 ? [lines[0], lines[1], "…", lines.at(-1)] : lines;
}

// Each claim sits as low as its users and the `room` in a row allow.
// An edge that skips rows gets a lane in each, shared by all the edges from one step,
// so that no line passes behind a box.
function rowsOf(claims, room) {
  const taken = [];
  const cells = new Map();
  for (const claim of inOrder(claims).reverse()) {
    const users = claim.users.filter((user) => cells.has(user)).map((user) => cells.get(user));
    const lines = wrapped(claim.title);
    let depth = Math.max(-1, ...users.map((user) => user.depth)) + 1;
    while (taken[depth] >= room) depth++;
    taken[depth] = (taken[depth] ?? 0) + 1;
    const height = (lines.length + claim.states.length) * BOX.line + 9;
    cells.set(claim, { claim, lines, depth, width: BOX.width, height, users, above: [], below: [] });
  }
  const rows = [];
  const edges = [];
  const place = (cell) => (rows[cell.depth] ??= []).push(cell) && cell;
  const join = (from, to) => from.below.push(to) && to.above.push(from);
  for (const cell of claims.map((claim) => cells.get(claim))) {
    const trunk = [place(cell)];
    for (const user of cell.users) {
      while (trunk.at(-1).depth > user.depth + 1) {
        trunk.push(place({ depth: trunk.at(-1).depth - 1, width: BOX.lane, height: 0, above: [], below: [] }));
        join(trunk.at(-2), trunk.at(-1));
      }
      const route = trunk.slice(0, cell.depth - user.depth);
      join(route.at(-1), user);
      edges.push([...route, user]);
    }
  }
  return { rows: rows.reverse(), edges };
}

const rowWidth = (row) => row.reduce((sum, cell) => sum + cell.width + BOX.gapX, -BOX.gapX);

// Put a row's cells as near their wishes as their order, their widths and the margins allow.
// Cells that would overlap are pooled, and move as one.
function pack(row, width) {
  const pools = [];
  let offset = 0;
  for (const cell of row) {
    cell.offset = offset + cell.width / 2;
    offset += cell.width + BOX.gapX;
    let pool = { cells: [cell], sum: cell.wish - cell.offset };
    while (pools.length && pools.at(-1).sum / pools.at(-1).cells.length > pool.sum / pool.cells.length) {
      const before = pools.pop();
      pool = { cells: [...before.cells, ...pool.cells], sum: before.sum + pool.sum };
    }
    pools.push(pool);
  }
  const room = width - rowWidth(row);
  for (const { cells, sum } of pools) {
    for (const cell of cells) cell.x = Math.max(0, Math.min(room, sum / cells.length)) + cell.offset;
  }
}

// Sweep down and up, moving each cell towards its neighbours: the barycentre heuristic.
function arrange(rows, width) {
  let top = 0;
  for (const row of rows) {
    const height = Math.max(...row.map((cell) => cell.height));
    for (const cell of row) Object.assign(cell, { top, height, wish: width / 2 });
    top += height + BOX.gapY;
    pack(row, width);
  }
  for (let sweep = 0; sweep < 24; sweep++) {
    for (const row of sweep % 2 ? rows : [...rows].reverse()) {
      for (const cell of row) {
        const side = sweep % 2 ? cell.above : cell.below;
        const near = side.length && sweep < 12 ? side : [...cell.above, ...cell.below];
        cell.wish = near.length ? near.reduce((sum, other) => sum + other.x, 0) / near.length : cell.x;
      }
      pack(row.sort((a, b) => a.wish - b.wish), width);
    }
  }
  return top - BOX.gapY;
}

function drawEdge(route) {
  const [from, to, last] = [route[0], route.at(-1), route.at(-2)];
  // Arrows arrive side by side, in the order of where they come from.
  const rank = to.above.filter((other) => other.x < last.x).length - (to.above.length - 1) / 2;
  const tip = to.x + rank * Math.min(16, BOX.width / (to.above.length + 1));
  let [x, y] = [from.x, from.top + from.height];
  let path = `M${x} ${y}`;
  for (const cell of route.slice(1)) {
    const [nextX, nextY] = cell === to ? [tip, to.top - 7] : [cell.x, cell.top];
    path += `C${x} ${(y + nextY) / 2} ${nextX} ${(y + nextY) / 2} ${nextX} ${nextY}`;
    [x, y] = [nextX, cell.top + cell.height];
    if (cell !== to) path += `V${y}`;
  }
  const kind = to.claim.checked.includes(from.claim.id) ? " checked" : from.claim.faulty ? " faulty" : "";
  return [
    element("path", { class: `edge${kind}`, d: path }),
    element("path", { class: "arrow", d: `M${tip} ${to.top - 1}l-3.5-7h7z` }),
  ].map((shape) => Object.assign(shape, { claims: [from.claim, to.claim] }));
}

function drawNode({ claim, lines, x, top, height }) {
  const all = [...lines, ...claim.states];
  const first = top + (height - all.length * BOX.line) / 2 + BOX.line - 3.5;
  const texts = all.map((line, index) => {
    const place = { x, y: first + index * BOX.line };
    return element("text", index < lines.length ? place : { ...place, class: "state" }, line);
  });
  const node = element(
    "svg:a",
    { href: `#${claim.id}`, class: `node ${claim.tone}${claim.result ? " result" : ""}` },
    element("title", {}, `${claim.title}: ${claim.states.join(", ")}`),
    element("rect", { x: x - BOX.width / 2, y: top, width: BOX.width, height, rx: 5 }),
    ...texts,
  );
  return Object.assign(node, { claims: [claim] });
}

function drawGraph(claims, available) {
  const { rows, edges } = rowsOf(claims, Math.max(3, Math.floor(available / (BOX.width + 2 * BOX.gapX))));
  const widest = Math.max(...rows.map(rowWidth));
  const width = Math.max(widest, Math.min(widest * 1.15, available));
  const height = arrange(rows, width);
  const shapes = [...edges.flatMap(drawEdge), ...rows.flat().filter((cell) => cell.claim).map(drawNode)];
  // Chromium makes a drawing that listens for focus a stop for the Tab key, unless it is told not to.
  const svg = element("svg", { tabindex: -1, viewBox: `-2 -2 ${width + 4} ${height + 4}` }, ...shapes);
  // It shrinks a little to fit. Past that it scrolls, rather than become too small to read.
  Object.assign(svg.style, { width: `${width + 4}px`, maxWidth: "100%", minWidth: `${width * 0.8}px` });
  const trace = (event) => {
    const claim = event.type.endsWith("out") ? null : event.target.closest(".node")?.claims[0];
    const path = claim ? reach(claim, (step) => step.premises) : new Set();
    svg.classList.toggle("tracing", Boolean(claim));
    for (const shape of shapes) shape.classList.toggle("traced", shape.claims.every((end) => path.has(end)));
  };
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) svg.addEventListener(type, trace);
  return svg;
}

// Each connected proof that has one of these claims, the largest first.
function drawEveryProof(claims, available) {
  const drawn = new Set();
  const proofs = [];
  for (const claim of claims) {
    if (drawn.has(claim)) continue;
    const component = reach(claim, (step) => [...step.premises, ...step.users]);
    component.forEach((step) => drawn.add(step));
    proofs.push([...component].sort((a, b) => a.position - b.position));
  }
  proofs.sort((a, b) => b.length - a.length);
  return [element("div", { class: "scroll" }, ...proofs.map((proof) => drawGraph(proof, available)))];
}

// The list says what the picture does, for a narrow screen and for a screen reader.
function drawOneProof(claim, available) {
  const steps = inOrder([...reach(claim, (step) => step.premises)]);
  const items = steps.map((step) =>
    element(
      "li",
      {},
      element("a", { href: `#${step.id}` }, step.title),
      " ",
      element("span", { class: "small muted" }, step.states.join(", ")),
    ),
  );
  return [
    element("h4", {}, `What ${claim.title} rests on`),
    element("div", { class: "scroll" }, drawGraph(steps, available)),
    element("ol", {}, ...items),
  ];
}

// One paper's map. Nothing is drawn until its fold is opened.
function createProofGraph(fold, claims) {
  const [menu, canvas] = [fold.querySelector("select"), fold.querySelector(".graph")];
  const byId = new Map(claims.map((claim) => [claim.id, claim]));
  for (const [label, result] of [["Results", true], ["Other claims", false]]) {
    const listed = claims.filter((claim) => claim.premises.length && claim.result === result);
    const options = listed.map((claim) => element("option", { value: claim.id }, claim.title));
    if (options.length) menu.append(element("optgroup", { label }, ...options));
  }
  let drawn = null;
  const show = (id) => {
    menu.value = id;
    if (!fold.open || drawn === id || !canvas.clientWidth) return;
    const available = canvas.clientWidth - 40;
    canvas.replaceChildren(...(id ? drawOneProof(byId.get(id), available) : drawEveryProof(claims, available)));
    drawn = id;
  };
  fold.addEventListener("toggle", () => show(menu.value));
  menu.addEventListener("change", () => {
    show(menu.value);
    history.replaceState(history.state, "", menu.value ? `#rests-${menu.value}` : `#${fold.id}`);
  });
  return { fold, show, shown: () => menu.value, has: (id) => byId.get(id)?.premises.length > 0 };
}

function createProofGraphs(claims) {
  const byId = new Map(claims.map((claim, position) => [claim.id, Object.assign(claim, { position, users: [] })]));
  for (const claim of claims) {
    claim.premises = [...new Set(claim.uses)].map((id) => byId.get(id));
    for (const premise of claim.premises) premise.users.push(claim);
  }
  const ofPaper = (fold) => claims.filter((claim) => claim.paper === fold.dataset.paper);
  return [...document.querySelectorAll(".proofs")].map((fold) => createProofGraph(fold, ofPaper(fold)));
}
