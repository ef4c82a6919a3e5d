import { fromTemplate, make, plain, say } from "./dom.js";
import { relationOf } from "./marks.js";
import { overlaps, sentenceOf } from "./text.js";
import { drawTree } from "./tree.js";

const FRAMENET = "https://framenet2.icsi.berkeley.edu/fnReports/data/frame";
const MAX_TREE_WORDS = 60;

const quote = (words) => `“${words}”`;

/** Fill `container` with a focus's frame, roles and tree. `link` is the route that the focus lies on, if any. */
export function explain(container, text, focus, link) {
  const view = fromTemplate("focus");
  container.replaceChildren(view);
  describeFrame(view.querySelector(".frame"), text, focus);
  say(view.querySelector(".route"), link && `Linked to the question: ${link.frames.map(plain).join(" → ")}`);
  describeTree(view.querySelector(".grammar"), text, focus);
}

function describeFrame(view, text, { frame, role }) {
  view.querySelector(frame ? ".no-frame" : ".found").remove();
  if (!frame) return;
  const href = `${FRAMENET}/${encodeURIComponent(frame.name)}.xml`;
  Object.assign(view.querySelector("a"), { href, textContent: plain(frame.name) });
  view.querySelector(".evokers").textContent = frame.target.map((span) => quote(text.slice(span))).join(" and ");
  view.querySelector(".inferred").hidden = !frame.inferred;
  const others = frame.alternatives.map(plain).join(" or ");
  say(view.querySelector(".alternatives"), others && `It could also be ${others}.`);
  for (const each of frame.roles) {
    const filler = make("dd", "", make(each.name === role ? "mark" : "span", "", text.slice(each)));
    view.querySelector(".roles").append(make("dt", "", plain(each.name)), filler);
  }
}

/** A selected word is shown in its whole sentence, and an answer in its frame's part of it. */
function describeTree(view, text, { word, path, frame }) {
  const sentence = sentenceOf(path[0]);
  const spans = [...path, ...(frame ? [...frame.target, ...frame.roles] : [])];
  const clause = { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
  const words = word || !frame || path.length === 1 ? sentence : sentence.filter((each) => overlaps(each, clause));
  const isCut = words.length > MAX_TREE_WORDS;
  const { picture, x } = drawTree(text, isCut ? words.filter((each) => path.includes(each)) : words, path);
  say(
    view.querySelector(".cut"),
    isCut && `This sentence has ${sentence.length} words, too many to draw, so only these ancestors are shown.`,
  );
  view.querySelector(".chain").hidden = path.length === 1;
  path.forEach((each, place) => {
    const next = path[place + 1];
    const step = next ? (each.head === next ? `${relationOf(each)} →` : "←") : each.head ? "" : "root";
    view.querySelector(".chain").append(make("b", "", text.slice(each)), make("span", "", step));
  });
  const scroller = view.querySelector(".tree");
  scroller.append(picture);
  scroller.scrollTo(x - scroller.clientWidth / 2, scroller.scrollHeight);
}
