import { part, wide } from "./dom.js";
import { TextView } from "./text_view.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Enter: 0, " ": 0 };
const LABEL_ROOM = 28;
// A Space's frame is as tall as the page, so what is fixed to its foot would be off the screen.
const IS_FRAMED = window.parent !== window;

/** The selected word, in whichever text. Each text is one tab stop, and the arrow keys reach its words. */
export class WordPicker {
  view = null;
  #offset = null;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    part(".panes").classList.toggle("framed", IS_FRAMED);
    part(".panes").addEventListener("click", ({ target }) => {
      if (target.offset !== undefined && TextView.of(target)) this.#select(TextView.of(target), target.offset);
    });
    part(".panes").addEventListener("keydown", (event) => this.#press(event));
  }

  /** It is looked up each time, since parsing replaces a text's words. */
  get word() {
    return this.view?.text.wordAt(this.#offset);
  }

  forget() {
    this.view = null;
  }

  close() {
    if (!this.view) return;
    this.#focus();
    this.forget();
    this.#onChange();
  }

  #press(event) {
    if (event.key === "Escape") this.close();
    const [view, step] = [TextView.of(event.target), STEPS[event.key]];
    if (!view || step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const word = event.target.offset === undefined ? firstInView(view) : view.text.wordFrom(event.target.offset, step);
    if (word && view.nodeAt(word.start)) this.#select(view, word.start);
  }

  #select(view, offset) {
    this.view = view;
    this.#offset = offset;
    this.#onChange();
    const [node, inspector] = [this.#focus(), part(".inspector")];
    const below = node.getBoundingClientRect().bottom - part(".panes").getBoundingClientRect().top + LABEL_ROOM;
    inspector.style.setProperty("--below-word", `${below}px`);
    if (wide.matches || IS_FRAMED) inspector.scrollIntoView({ block: "nearest" });
    const covered = wide.matches || IS_FRAMED ? 0 : inspector.offsetHeight;
    node.style.scrollMarginBlock = `${LABEL_ROOM}px ${LABEL_ROOM + covered}px`;
    node.scrollIntoView({ block: "nearest" });
  }

  #focus() {
    const node = this.view.nodeAt(this.#offset);
    node.tabIndex = -1;
    node.focus({ preventScroll: true });
    return node;
  }
}

function firstInView({ container, text }) {
  const top = Math.max(0, container.getBoundingClientRect().top);
  const node = [...container.querySelectorAll(".word")].find((each) => each.getBoundingClientRect().bottom > top);
  return node ? text.wordAt(node.offset) : text.words[0];
}
