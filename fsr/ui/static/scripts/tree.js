import { relationOf } from "./marks.js";

const LEVEL_HEIGHT = { least: 13, most: 24 };
const ARCS_HEIGHT = 96;
const FONTS = { word: '600 15px "SSAG Sans", sans-serif', relation: '600 11px "SSAG Sans", sans-serif' };
const ruler = document.createElement("canvas").getContext("2d");

const measure = (text, font) => Object.assign(ruler, { font }).measureText(text).width;

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Words in a row, with an arc from each one's head and its relation below it. Those on `path` are heavy. */
export function drawTree(text, words, path) {
  const centres = new Map();
  let width = 0;
  for (const word of words) {
    const relation = word.relation === "punct" ? 0 : measure(relationOf(word), FONTS.relation);
    const own = Math.max(measure(text.slice(word), FONTS.word), relation) + 12;
    centres.set(word, width + own / 2);
    width += own;
  }
  const named = words.filter((word) => word.relation !== "punct" || word === path[0]);
  const arcs = stack(
    named.filter((word) => centres.has(word.head)),
    centres,
  );
  const levels = Math.max(1, ...arcs.map(({ level }) => level));
  const step = Math.min(Math.max(ARCS_HEIGHT / levels, LEVEL_HEIGHT.least), LEVEL_HEIGHT.most);
  const base = step * levels + 3;
  const isOnPath = (word) => path.includes(word) && path.includes(word.head);
  const picture = svg("svg", { width, height: base + 36, "aria-hidden": "true" });
  for (const { word, from, to, level } of arcs.toSorted((one, other) => isOnPath(one.word) - isOnPath(other.word))) {
    const [top, way] = [base - step * level, Math.sign(to - from)];
    const line = `M${from + 5 * way} ${base}V${top + 8}q0 -8 ${8 * way} -8H${to - 8 * way}q${8 * way} 0 ${8 * way} 8V${base}`;
    picture.append(svg("path", { d: `${line}m-3 -5l3 5l3 -5`, class: isOnPath(word) ? "on-path" : "" }));
  }
  for (const [word, x] of centres) {
    const relation = named.includes(word) && (centres.has(word.head) || !word.head) ? relationOf(word) : "";
    const group = svg("g", { class: path.includes(word) ? "on-path" : "" });
    group.append(
      svg("text", { x, y: base + 17, class: "tree-word" }, text.slice(word)),
      svg("text", { x, y: base + 31, class: "tree-relation" }, relation),
    );
    picture.append(group);
  }
  return { picture, x: centres.get(path[0]) };
}

/** Each word's arc, one level above the shorter arcs that it spans. */
function stack(words, centres) {
  const arcs = words
    .map((word) => ({ word, from: centres.get(word.head), to: centres.get(word) }))
    .map((arc) => ({ ...arc, left: Math.min(arc.from, arc.to), right: Math.max(arc.from, arc.to) }))
    .sort((one, other) => one.right - one.left - (other.right - other.left));
  arcs.forEach((arc, place) => {
    const below = arcs.slice(0, place).filter((other) => other.left < arc.right && arc.left < other.right);
    arc.level = 1 + Math.max(0, ...below.map(({ level }) => level));
  });
  return arcs;
}
