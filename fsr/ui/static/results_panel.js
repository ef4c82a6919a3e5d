// Draws the states that results_panel.py sends. Gradio supplies `props` and `watch`.
const MEDIA_TYPES = { ".csv": "text/csv", ".json": "application/json", ".html": "text/html" };
const part = (selector) => document.querySelector(`#results ${selector}`);
const cardMarks = new Marks();
const panel = { state: null, cards: [], card: null, story: null, drawn: null, inputs: null, isStopped: false };

function draw(state) {
  if (!state?.run || panel.isStopped) return;
  if (state.run !== panel.state?.run) {
    Object.assign(panel, { cards: [], card: null, story: null, drawn: null });
    part(".cards").replaceChildren();
    part(".why").hidden = true;
    closeInspector();
  }
  panel.state = state;
  part(".status").textContent = state.status;
  Object.assign(part("progress"), { hidden: state.progress === null, value: state.progress ?? 0 });
  Object.assign(part(".error"), { hidden: !state.error, textContent: state.error ?? "" });
  part(".downloads").hidden = !state.downloads;
  state.cards.slice(panel.cards.length).forEach((card) => addCard(JSON.parse(card)));
  const card = panel.card ?? panel.cards.find((each) => each.result);
  if (card && (!panel.card || panel.drawn !== storyVersion(card))) selectCard(card);
  showWhetherStale();
}

function addCard(card) {
  part(".cards").insertAdjacentHTML("beforeend", card.html);
  card.node = part(".cards").lastElementChild;
  card.marked = [...card.node.querySelectorAll(".text")].map((node, place) => new MarkedText(node, card.texts[place], card.analyses[place]));
  panel.cards.push(card);
}

const storyVersion = (card) => `${card.story} ${Boolean(panel.state.analyses[card.story])}`;

function selectCard(card) {
  const pane = part(".story");
  if (panel.drawn !== storyVersion(card)) {
    panel.story = new MarkedText(pane, panel.state.stories[card.story], JSON.parse(panel.state.analyses[card.story]), "The story");
    panel.drawn = storyVersion(card);
  }
  const [{ story }, { evidence, support, links }] = [panel, card.result];
  panel.card?.node.querySelector(".number").setAttribute("aria-pressed", "false");
  card.node.querySelector(".number").setAttribute("aria-pressed", "true");
  panel.card = card;
  closeInspector();
  cardMarks.clear();
  cardMarks.add([card.node], "current");
  evidence.forEach((sentence) => cardMarks.add(story.band(sentence), "evidence"));
  support.forEach((span) => cardMarks.add(story.band(span), "answer"));
  for (const link of links) {
    cardMarks.add(link.tree_path.flatMap((word) => story.covering(word)), "on-path");
    cardMarks.label(story.covering(link.story)[0], "link", spaced(link.frames.at(-1)).toLowerCase());
  }
  part(".why").hidden = false;
  const [first] = evidence.length ? story.covering(evidence[0]) : [];
  if (first) reveal(first, pane);
}

/** Blocks have only an estimated height until they come into view, so the place is found again once they have. */
function reveal(node, pane, tries = 3) {
  if (!node.isConnected) return;
  pane.scrollTop += node.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
  if (tries > 1) requestAnimationFrame(() => reveal(node, pane, tries - 1));
}

function showWhetherStale() {
  const isStale = Boolean(panel.cards.length && panel.inputs?.some((value, place) => value !== panel.state.inputs[place]));
  part(".stale").hidden = !isStale;
  part("").classList.toggle("is-stale", isStale);
  part(".downloads").querySelectorAll("button").forEach((button) => (button.disabled = isStale));
}

function download(ending) {
  const href = URL.createObjectURL(new Blob([panel.state.downloads[ending]], { type: MEDIA_TYPES[ending] }));
  Object.assign(document.createElement("a"), { href, download: `answers${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function selectWord(node, step = 0) {
  const text = MarkedText.byContainer.get(node.closest(".text"));
  const index = Math.min(Math.max(node.wordIndex + step, 0), text.nodes.length - 1);
  inspect(text, index, panel.card, panel.story);
  text.nodes[index].focus();
}

function enterCard(node) {
  const card = panel.cards.find((each) => each.node.contains(node));
  if (card?.result && card !== panel.card) selectCard(card);
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest?.("#results")) return;
  enterCard(target);
  if (target.wordIndex !== undefined) selectWord(target);
  else if (target.dataset.ending) download(target.dataset.ending);
  else if (target.dataset.layer) part("").classList.toggle(target.dataset.layer, target.checked);
  else if (target.matches(".close")) closeInspector();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeInspector();
  const step = { ArrowLeft: -1, ArrowRight: 1, Enter: 0, " ": 0 }[event.key];
  if (step === undefined || event.target.wordIndex === undefined) return;
  event.preventDefault();
  enterCard(event.target);
  selectWord(event.target, step);
});

window.ssagResults = {
  start() {
    panel.isStopped = false;
    part(".toolbar").scrollIntoView({ block: innerWidth > 720 ? "nearest" : "start" });
  },
  stop() {
    if (panel.state?.progress === null) return;
    panel.isStopped = true;
    part(".status").textContent = `Stopped, with ${panel.cards.length} answered.`;
    part("progress").hidden = true;
  },
  compare(inputs) {
    panel.inputs = inputs;
    showWhetherStale();
  },
};
watch("value", () => draw(props.value));
