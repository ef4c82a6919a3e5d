// Labels over and under their words, as in an interlinear gloss. They lie in a layer of their own, and move no text.
import { make } from "./dom.js";

const GAP = 5;
// How far a label may move from its word's centre, as a share of its width.
const SLIDES = { frame: 0.2, role: 0.35, relation: 0.4 };
const [NARROWEST, TRIM] = [10, 4];

/** Each label has a `text`, perhaps a `short` form, a `kind`, a `side` ("over" or "under") and its words' `nodes`. */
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
  labels.forEach(({ text, short, kind, side, nodes: words }, place) => {
    const { left, right, top, bottom } = widestLine(words);
    const y = Math.round((side === "over" ? top : bottom) - box.top);
    const width = Math.ceil(nodes[place].getBoundingClientRect().width);
    if (!rows.has(y)) rows.set(y, []);
    rows.get(y).push({ node: nodes[place], text, short, kind, width, centre: (left + right) / 2 - box.left });
  });
  for (const [y, row] of rows) {
    row.sort((one, other) => one.centre - other.centre);
    arrange(row, box.width);
    for (const { node, text, left, width } of row) {
      node.dataset.text = text;
      Object.assign(node.style, { top: `${y}px`, left: `${left}px`, width: `${width}px` });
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
  const widths = [...lines.values()].sort((one, other) => other.right - other.left - (one.right - one.left));
  return widths[0] ?? new DOMRect();
}

/** Give each label a `left`, so that it covers its word's centre and no other label. */
function arrange(row, room) {
  for (let crowd = packLeft(row, room); crowd; crowd = packLeft(row, room)) {
    const widest = crowd.reduce((one, other) => (other.width > one.width ? other : one));
    if (widest.short) {
      const width = Math.ceil((widest.width * (widest.short.length + 0.5)) / widest.text.length);
      Object.assign(widest, { text: widest.short, short: null, width });
    } else widest.width -= TRIM;
  }
  let limit = room;
  for (const label of row.toReversed()) {
    label.left = Math.max(label.left, Math.min(label.centre - label.width / 2, limit - label.width));
    limit = label.left - GAP;
  }
}

/** Put each label as far left as it may go. Return the first run of them that has no room and can still shrink. */
function packLeft(row, room) {
  let [run, edge] = [[], 0];
  for (const label of row) {
    const [centred, slide] = [label.centre - label.width / 2, SLIDES[label.kind] * label.width];
    run = edge > centred - slide ? [...run, label] : [label];
    label.left = Math.max(edge, centred - slide);
    edge = label.left + label.width + GAP;
    const isCrowded = label.left > centred + slide || label.left + label.width > room;
    if (isCrowded && run.some(({ width }) => width > NARROWEST)) return run;
  }
  return null;
}
