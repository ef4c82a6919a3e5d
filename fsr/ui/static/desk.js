// Draws the states that desk.py sends. Gradio supplies `props` and `watch`.
const MEDIA_TYPES = { ".csv": "text/csv", ".json": "application/json", ".html": "text/html" };
const part = (selector) => document.querySelector(`#desk ${selector}`);
const cardMarks = new Marks();
const desk = { state: null, cards: [], card: null, story: null, drawn: null, inputs: null, isStopped: false };

function draw(state) {
  if (!state?.run || desk.isStopped) return;
  if (state.run !== desk.state?.run) {
    Object.assign(desk, { cards: [], card: null, story: null, drawn: null });
    part(".cards").replaceChildren();
    part(".why").hidden = true;
    closeInspector();
  }
  desk.state = state;
  part(".status").textContent = state.status;
  Object.assign(part("progress"), { hidden: state.progress === null, value: state.progress ?? 0 });
  Object.assign(part(".error"), { hidden: !state.error, textContent: state.error ?? "" });
  part(".downloads").hidden = !state.downloads;
  state.cards.slice(desk.cards.length).forEach((card) => addCard(JSON.parse(card)));
  const card = desk.card ?? desk.cards.find((each) => each.result);
  if (card && (!desk.card || desk.drawn !== storyVersion(card))) selectCard(card);
  showWhetherStale();
}

function addCard(card) {
  part(".cards").insertAdjacentHTML("beforeend", card.html);
  card.node = part(".cards").lastElementChild;
  card.marked = [...card.node.querySelectorAll(".text")].map((node, place) => new MarkedText(node, card.texts[place], card.analyses[place]));
  desk.cards.push(card);
}

const storyVersion = (card) => `${card.story} ${Boolean(desk.state.analyses[card.story])}`;

function selectCard(card) {
  const pane = part(".story");
  if (desk.drawn !== storyVersion(card)) {
    desk.story = new MarkedText(pane, desk.state.stories[card.story], JSON.parse(desk.state.analyses[card.story]), "The story");
    desk.drawn = storyVersion(card);
  }
  const [{ story }, { evidence, span }] = [desk, card.result];
  desk.card?.node.querySelector(".number").setAttribute("aria-pressed", "false");
  card.node.querySelector(".number").setAttribute("aria-pressed", "true");
  desk.card = card;
  closeInspector();
  cardMarks.clear();
  cardMarks.add([card.node], "current");
  evidence.forEach((sentence) => cardMarks.add(story.band(sentence), "evidence"));
  if (span) cardMarks.add(story.band(span), "answer");
  for (const link of card.links) {
    cardMarks.label(story.covering(link.story).at(-1), "link", spaced(link.frames.at(-1)).toLowerCase());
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
  const isStale = Boolean(desk.cards.length && desk.inputs?.some((value, place) => value !== desk.state.inputs[place]));
  part(".stale").hidden = !isStale;
  part("").classList.toggle("is-stale", isStale);
  part(".downloads").querySelectorAll("button").forEach((button) => (button.disabled = isStale));
}

function download(ending) {
  const href = URL.createObjectURL(new Blob([desk.state.downloads[ending]], { type: MEDIA_TYPES[ending] }));
  Object.assign(document.createElement("a"), { href, download: `answers${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function selectWord(node, step = 0) {
  const text = MarkedText.byContainer.get(node.closest(".text"));
  const index = Math.min(Math.max(node.wordIndex + step, 0), text.nodes.length - 1);
  inspect(text, index, desk.card, desk.story);
  text.nodes[index].focus();
}

function enterCard(node) {
  const card = desk.cards.find((each) => each.node.contains(node));
  if (card?.result && card !== desk.card) selectCard(card);
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest?.("#desk")) return;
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

window.ssagDesk = {
  start() {
    desk.isStopped = false;
    part(".toolbar").scrollIntoView({ block: innerWidth > 720 ? "nearest" : "start" });
  },
  stop() {
    if (desk.state?.progress === null) return;
    desk.isStopped = true;
    part(".status").textContent = `Stopped, with ${desk.cards.length} answered.`;
    part("progress").hidden = true;
  },
  compare(inputs) {
    desk.inputs = inputs;
    showWhetherStale();
  },
};
watch("value", () => draw(props.value));
