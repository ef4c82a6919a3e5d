const FRAMENET = "https://framenet2.icsi.berkeley.edu/fnReports/data/frame";
const wordMarks = new Marks();

function closeInspector() {
  wordMarks.clear();
  document.querySelector("#results .inspector").hidden = true;
}

/** Light a word's ancestors and its frames' roles, and describe them. All that it needs is already in the browser. */
function inspect(text, index, card, story) {
  const chain = [index, ...text.ancestors(index)];
  wordMarks.clear();
  wordMarks.add([text.nodes[index]], "selected");
  wordMarks.add(chain.slice(1).map((each) => text.nodes[each]), "ancestor");
  text.makeFocusable(index);

  const grammar = fromTemplate("word");
  for (const each of chain) {
    const [, , head, relation] = text.words[each];
    const step = head === null ? "root" : `${text.analysis.relations[relation]} of →`;
    grammar.querySelector(".chain").append(make("span", "link", text.nodes[each].textContent), make("span", "relation", step));
  }
  const [arcs, x] = drawArcs(text, chain);
  const scroller = grammar.querySelector(".arcs");
  scroller.append(arcs);

  const frames = text.framesAt(index).map((frame) => describeFrame(frame, text, card, story));
  if (!frames.length) frames.push(make("p", "hint", "The parser found no frame for this word."));
  const inspector = document.querySelector("#results .inspector");
  inspector.replaceChildren(...frames, grammar);
  inspector.hidden = false;
  inspector.scrollTop = 0;
  scroller.scrollLeft = x - scroller.clientWidth / 2;
}

function describeFrame(frame, text, card, story) {
  const view = fromTemplate("frame");
  const fill = (selector, content) => {
    if (content) view.querySelector(`${selector} > span`).textContent = content;
    else view.querySelector(selector).remove();
  };
  const href = `${FRAMENET}/${encodeURIComponent(frame.name)}.xml`;
  Object.assign(view.querySelector("a"), { href, textContent: spaced(frame.name) });
  view.querySelector(".inferred").hidden = !frame.inferred;
  fill(".alternatives", frame.alternatives.map(spaced).join(" or "));
  for (const role of frame.roles) {
    wordMarks.add(text.band(role), "role");
    wordMarks.label(text.covering(role)[0], "role", spaced(role.name));
    view.querySelector(".roles").append(make("dt", "", spaced(role.name)), make("dd", "", text.slice(role)));
  }

  const sourceOf = (path) => card.marked[(path.option ?? -1) + 1];
  const touches = (path) =>
    text === story ? path.story.start === frame.start : sourceOf(path) === text && path.source.start === frame.start;
  const paths = (card?.result?.links ?? []).filter(touches);
  view.querySelector(".paths").hidden = !paths.length;
  for (const path of paths) {
    const route = path.frames.map(spaced).join(" → ");
    view.querySelector(".paths ul").append(make("li", "", `“${sourceOf(path).slice(path.source)}” to “${story.slice(path.story)}”: ${route}`));
  }
  return view;
}
