// Labels over and under their words, as in an interlinear gloss. They lie in a layer of their own, and move no text.
import { make } from "./dom.js";

const GAP = 5;

/** Each label has a `text`, a `kind`, a `side` ("over" or "under") and the `nodes` of its words. */
export function drawGloss(layer, labels) {
  const nodes = labels.map(({ text, kind, side, start }) => {
    const node = make("span", `label ${side} of-${kind}`);
    Object.assign(node.dataset, { text, start });
    return node;
  });
  layer.replaceChildren(...nodes);
  if (!nodes.length) return;
  const box = layer.getBoundingClientRect();
  const rows = new Map();
  labels.forEach((label, place) => {
    const { left, right, top, bottom } = widestLine(label.nodes);
    const y = Math.round((label.side === "over" ? top : bottom) - box.top);
    const width = Math.ceil(nodes[place].getBoundingClientRect().width);
    if (!rows.has(y)) rows.set(y, []);
    rows.get(y).push({ node: nodes[place], centre: (left + right) / 2 - box.left, width });
  });
  for (const [y, row] of rows) {
    row.sort((one, other) => one.centre - other.centre);
    for (const { node, left, width } of arrange(row, box.width)) {
      Object.assign(node.style, { top: `${y}px`, left: `${left}px`, maxWidth: `${width}px` });
    }
  }
}

/** Of the lines that some words run over, the box of the one that has most of them. */
function widestLine(nodes) {
  const lines = new Map();
  for (const { left, right, top, bottom } of nodes.flatMap((node) => [...node.getClientRects()])) {
    const line = Math.round(top);
    lines.set(line, { left: lines.get(line)?.left ?? left, right, top, bottom });
  }
  return [...lines.values()].sort((one, other) => other.right - other.left - (one.right - one.left))[0] ?? new DOMRect();
}

/** Move crowded labels apart as little as possible. One that would leave its word's centre is cut short instead. */
function arrange(row, room) {
  const groups = [];
  for (const label of row) {
    let group = [label];
    while (groups.length && crowds(groups.at(-1), group, room)) group = [...groups.pop(), ...group];
    groups.push(group);
  }
  const lefts = groups
    .flatMap((group) => spread(group, room))
    .map((left, place) => Math.min(Math.max(left, (row[place - 1]?.centre ?? -2 * GAP) + 2 * GAP), row[place].centre - GAP));
  return row.map(({ node, centre, width }, place) => {
    const right = Math.max(Math.min(lefts[place] + width, (lefts[place + 1] ?? room + GAP) - GAP), centre);
    return { node, left: Math.max(lefts[place], right - width), width: Math.min(width, right - lefts[place]) };
  });
}

const crowds = (one, next, room) => spread(one, room).at(-1) + one.at(-1).width + GAP > spread(next, room)[0];

/** The left edges of labels that stand side by side, with their mean distance from their words at zero. */
function spread(group, room) {
  const offsets = [0];
  for (const { width } of group) offsets.push(offsets.at(-1) + width + GAP);
  const total = offsets.pop() - GAP;
  const wanted = group.reduce((sum, { centre, width }, place) => sum + centre - width / 2 - offsets[place], 0);
  const left = Math.max(0, Math.min(wanted / group.length, room - total));
  return offsets.map((offset) => left + offset);
}
