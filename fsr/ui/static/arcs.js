const ARC_STEP = 20;
const MAX_ARC_WORDS = 80;

function svg(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.textContent = text;
  return node;
}

/** A word's sentence with a labelled arc from each head. The arcs along `chain` are heavy. Also the word's x. */
function drawArcs(text, chain) {
  const sentence = text.sentence(chain[0]);
  const shown = sentence.length > MAX_ARC_WORDS ? chain.toSorted((a, b) => a - b) : sentence;
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "600 13px system-ui" });
  const centres = new Map();
  let width = 0;
  for (const index of shown) {
    const own = Math.max(ruler.measureText(text.nodes[index].textContent).width + 14, 7 * text.words[index][3].length + 12);
    centres.set(index, width + own / 2);
    width += own;
  }

  const arcs = shown
    .filter((index) => text.words[index][2] !== null && (text.words[index][3] !== "punct" || index === chain[0]))
    .map((index) => ({ index, from: centres.get(text.words[index][2]), to: centres.get(index) }))
    .map((arc) => ({ ...arc, left: Math.min(arc.from, arc.to), right: Math.max(arc.from, arc.to), level: 1 }))
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  arcs.forEach((arc, place) => {
    const below = arcs.slice(0, place).filter((other) => other.left < arc.right && arc.left < other.right);
    arc.level = 1 + Math.max(0, ...below.map((other) => other.level));
  });

  const base = ARC_STEP * Math.max(1, ...arcs.map((arc) => arc.level)) + 8;
  const picture = svg("svg", { width, height: base + 22, "aria-hidden": "true" });
  for (const { index, from, to, level } of arcs) {
    const [top, way] = [base - ARC_STEP * level + 6, Math.sign(to - from)];
    const start = from + 5 * way;
    const group = svg("g", { class: chain.includes(index) ? "arc on-chain" : "arc" });
    group.append(
      svg("path", { d: `M${start} ${base}V${top + 6}q0 -6 ${6 * way} -6H${to - 6 * way}q${6 * way} 0 ${6 * way} 6V${base}m-3 -5l3 5l3 -5` }),
      svg("text", { x: (start + to) / 2, y: top - 3 }, text.words[index][3]),
    );
    picture.append(group);
  }
  for (const [index, x] of centres) {
    const className = chain.includes(index) ? "arc-word on-chain" : "arc-word";
    picture.append(svg("text", { x, y: base + 16, class: className }, text.nodes[index].textContent));
  }
  return [picture, centres.get(chain[0])];
}
