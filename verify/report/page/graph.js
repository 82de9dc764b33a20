// The proof graph: premises on the left, conclusions on the right. It is laid out here, not when the
// report is written, so that every claim has a view of what it rests on at no cost in file size.
"use strict";

const BOX = { width: 132, line: 14, gapX: 34, gapY: 10, lane: 4, characters: 19 };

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
    if (lines.at(-1) && (lines.at(-1) + word).trimEnd().length > BOX.characters) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.length > 3 ? [lines[0], "…", lines.at(-1)] : lines;
}

// Each claim sits as far right as its users allow. An edge that skips columns gets a lane in each,
// shared by all the edges from one step, so that no line passes behind a box.
function columnsOf(claims) {
  const cells = new Map();
  for (const claim of inOrder(claims).reverse()) {
    const users = claim.users.filter((user) => cells.has(user)).map((user) => cells.get(user));
    const lines = wrapped(claim.title);
    const depth = Math.max(-1, ...users.map((user) => user.depth)) + 1;
    const height = (lines.length + claim.states.length) * BOX.line + 9;
    cells.set(claim, { claim, lines, depth, height, users, left: [], right: [] });
  }
  const columns = [];
  const edges = [];
  const place = (cell) => (columns[cell.depth] ??= []).push(cell) && cell;
  const join = (from, to) => from.right.push(to) && to.left.push(from);
  for (const cell of claims.map((claim) => cells.get(claim))) {
    const trunk = [place(cell)];
    for (const user of cell.users) {
      while (trunk.at(-1).depth > user.depth + 1) {
        trunk.push(place({ depth: trunk.at(-1).depth - 1, height: BOX.lane, left: [], right: [] }));
        join(trunk.at(-2), trunk.at(-1));
      }
      const route = trunk.slice(0, cell.depth - user.depth);
      join(route.at(-1), user);
      edges.push([...route, user]);
    }
  }
  return { columns: columns.reverse(), edges };
}

// Put a column's cells as near their wishes as their order and heights allow (pooled adjacent violators).
function stack(column) {
  const pools = [];
  let offset = 0;
  for (const cell of column) {
    cell.offset = offset + cell.height / 2;
    offset += cell.height + BOX.gapY;
    let pool = { cells: [cell], sum: cell.wish - cell.offset };
    while (pools.length && pools.at(-1).sum / pools.at(-1).cells.length > pool.sum / pool.cells.length) {
      const above = pools.pop();
      pool = { cells: [...above.cells, ...pool.cells], sum: above.sum + pool.sum };
    }
    pools.push(pool);
  }
  for (const { cells, sum } of pools) for (const cell of cells) cell.y = sum / cells.length + cell.offset;
}

// Sweep back and forth, moving each cell towards its neighbours: the barycentre heuristic.
function arrange(columns) {
  columns.forEach((column, index) => {
    for (const cell of column) Object.assign(cell, { x: index * (BOX.width + BOX.gapX) + 2, wish: 0 });
    stack(column);
  });
  for (let sweep = 0; sweep < 13; sweep++) {
    for (const column of sweep % 2 ? columns : [...columns].reverse()) {
      for (const cell of column) {
        const side = sweep % 2 ? cell.left : cell.right;
        const near = side.length && sweep < 9 ? side : [...cell.left, ...cell.right];
        cell.wish = near.length ? near.reduce((sum, other) => sum + other.y, 0) / near.length : cell.y;
      }
      stack(column.sort((a, b) => a.wish - b.wish));
    }
  }
}

function drawEdge(route) {
  const [from, to] = [route[0], route.at(-1)];
  let [x, y] = [from.x + BOX.width, from.y];
  let path = `M${x} ${y}`;
  for (const cell of route.slice(1)) {
    const end = cell === to ? cell.x - 6 : cell.x;
    path += `C${(x + end) / 2} ${y} ${(x + end) / 2} ${cell.y} ${end} ${cell.y}`;
    [x, y] = [cell.x + BOX.width, cell.y];
    if (cell !== to) path += `H${x}`;
  }
  const faulty = ["broken", "resting"].includes(from.claim.tone);
  return [
    element("path", { class: faulty ? "edge faulty" : "edge", d: path }),
    element("path", { class: "arrow", d: `M${to.x - 1} ${to.y}l-7-3.5v7z` }),
  ].map((shape) => Object.assign(shape, { claims: [from.claim, to.claim] }));
}

function drawNode({ claim, lines, x, y, height }) {
  const top = y - height / 2;
  const texts = [...lines, ...claim.states].map((line, index) => {
    const place = { x: x + 7, y: top + (index + 1) * BOX.line + 1 };
    return element("text", index < lines.length ? place : { ...place, class: "state" }, line);
  });
  const node = element(
    "svg:a",
    { href: `#${claim.id}`, class: `node ${claim.tone}${claim.result ? " result" : ""}` },
    element("title", {}, `${claim.name}: ${claim.states.join(", ")}`),
    element("rect", { x, y: top, width: BOX.width, height, rx: 5 }),
    ...texts,
  );
  return Object.assign(node, { claims: [claim] });
}

function drawGraph(claims) {
  const { columns, edges } = columnsOf(claims);
  arrange(columns);
  const cells = columns.flat();
  const top = cells.reduce((least, cell) => Math.min(least, cell.y - cell.height / 2), Infinity) - 2;
  const bottom = cells.reduce((most, cell) => Math.max(most, cell.y + cell.height / 2), -Infinity) + 2;
  const width = columns.length * (BOX.width + BOX.gapX) - BOX.gapX + 4;
  const shapes = [...edges.flatMap(drawEdge), ...cells.filter((cell) => cell.claim).map(drawNode)];
  const svg = element("svg", { viewBox: `0 ${top} ${width} ${bottom - top}` }, ...shapes);
  // It shrinks a little to fit. Past that it scrolls, rather than become too small to read.
  Object.assign(svg.style, { width: "100%", maxWidth: `${width}px`, minWidth: `${width * 0.8}px` });
  const trace = (event) => {
    const claim = event.type.endsWith("out") ? null : event.target.closest(".node")?.claims[0];
    const path = claim ? reach(claim, (step) => step.premises) : new Set();
    svg.classList.toggle("tracing", Boolean(claim));
    for (const shape of shapes) shape.classList.toggle("traced", shape.claims.every((end) => path.has(end)));
  };
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) svg.addEventListener(type, trace);
  return svg;
}

function drawEveryProof(claims) {
  const papers = new Map();
  const drawn = new Set();
  for (const claim of claims) {
    if (drawn.has(claim)) continue;
    const component = reach(claim, (step) => [...step.premises, ...step.users]);
    component.forEach((step) => drawn.add(step));
    if (!papers.has(claim.paper)) papers.set(claim.paper, element("div", { class: "scroll" }));
    papers.get(claim.paper).append(drawGraph(claims.filter((step) => component.has(step))));
  }
  return [...papers].flatMap(([title, frame]) => [element("h3", {}, title), frame]);
}

// The list says what the picture does, for a narrow screen and for a screen reader.
function drawOneProof(claim) {
  const steps = inOrder([...reach(claim, (step) => step.premises)]);
  const items = steps.map((step) =>
    element(
      "li",
      {},
      element("a", { href: `#${step.id}` }, step.label || step.name),
      " ",
      element("span", { class: "small muted" }, step.states.join(", ")),
    ),
  );
  return [
    element("h3", {}, `What ${claim.label || claim.name} rests on`),
    element("div", { class: "scroll" }, drawGraph(steps)),
    element("ol", {}, ...items),
  ];
}

function createProofGraph(claims) {
  const byId = new Map(claims.map((claim) => [claim.id, Object.assign(claim, { users: [] })]));
  for (const claim of claims) {
    claim.premises = [...new Set(claim.uses)].map((id) => byId.get(id));
    for (const premise of claim.premises) premise.users.push(claim);
  }
  const focus = document.getElementById("focus");
  const menus = new Map();
  for (const claim of claims.filter((claim) => claim.premises.length).sort((a, b) => b.result - a.result)) {
    const menu = `${claim.paper}: ${claim.result ? "results" : "other claims"}`;
    if (!menus.has(menu)) menus.set(menu, focus.appendChild(element("optgroup", { label: menu })));
    menus.get(menu).append(element("option", { value: claim.id }, claim.label || claim.name));
  }
  const show = (id) => {
    if (id && !byId.has(id)) return false;
    focus.value = id;
    document.getElementById("graph").replaceChildren(...(id ? drawOneProof(byId.get(id)) : drawEveryProof(claims)));
    return true;
  };
  focus.addEventListener("change", () => {
    show(focus.value);
    history.replaceState(null, "", focus.value ? `#rests-${focus.value}` : "#proofs");
  });
  show("");
  return { show };
}
