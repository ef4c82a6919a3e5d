import { make } from "./dom.js";
import { drawGloss } from "./gloss.js";
import { overlaps } from "./text.js";

const NO_MARKS = () => ({ bands: [], labels: [] });

/**
 * Some blocks of a text, whose visible text is the input, character for character.
 *
 * A block is plain text until it comes into view, and only blocks in view are marked. No mark takes up any room.
 */
export class TextView {
  static #byContainer = new WeakMap();
  #marksIn = NO_MARKS;
  #blocks;
  #observers;

  /** The view that a node is in, if any. A word's node has that word's `offset`. */
  static of(node) {
    return TextView.#byContainer.get(node.closest(".text"));
  }

  constructor(container, text, blocks = [text.span]) {
    Object.assign(this, { container, text });
    this.#blocks = blocks.map((block) => this.#makeBlock(block));
    const byNode = new Map(this.#blocks.map((block) => [block.node, block]));
    const inView = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) byNode.get(target).isInView = isIntersecting;
      this.#paintInView();
    });
    for (const node of byNode.keys()) inView.observe(node);
    const resized = new ResizeObserver(() => this.mark(this.#marksIn));
    resized.observe(container);
    this.#observers = [inView, resized];
    container.replaceChildren(...byNode.keys());
    container.classList.add("text");
    TextView.#byContainer.set(container, this);
  }

  close() {
    for (const observer of this.#observers) observer.disconnect();
    TextView.#byContainer.delete(this.container);
  }

  /** `marksIn(span)` gives the `bands` of colour and the `labels` for a block. */
  mark(marksIn) {
    this.#marksIn = marksIn;
    for (const block of this.#blocks) block.isPainted = false;
    this.#paintInView();
  }

  /** Draw the words of a span anew, now that it is parsed. */
  refresh(span) {
    for (const block of this.#blocks)
      if (overlaps(block, span)) Object.assign(block, { pieces: null, isPainted: false });
    this.#paintInView();
  }

  /** The node of the word at an offset, even if it is out of view. */
  nodeAt(offset) {
    const place = { start: offset, end: offset + 1 };
    const block = this.#blocks.find((each) => overlaps(each, place));
    if (block && !block.isPainted) this.#paint(block);
    return block?.pieces.find((piece) => piece.isWord && overlaps(piece, place))?.node;
  }

  /** The blank lines that end a block stay in its text, but its margin stands for them. */
  #makeBlock({ start, end, number, isHeading, isContinued }) {
    const body = this.text.slice({ start, end });
    const ending = Object.assign(make("span", "", body.slice(body.trimEnd().length)), { hidden: true });
    const [words, gloss] = [make("span", "", body.trimEnd()), make("span", "gloss")];
    const node = make("span", "block", words, ending, gloss);
    node.classList.toggle("heading", Boolean(isHeading));
    node.classList.toggle("continued", Boolean(isContinued));
    if (number) node.dataset.number = number;
    gloss.ariaHidden = "true";
    return { start, end: end - ending.textContent.length, node, words, gloss };
  }

  #paintInView() {
    for (const block of this.#blocks) if (block.isInView && !block.isPainted) this.#paint(block);
  }

  #paint(block) {
    if (!block.pieces) this.#build(block);
    const { bands, labels } = this.#marksIn(block);
    const own = bands.filter((band) => overlaps(band, block));
    for (const piece of block.pieces) {
      const names = own.filter((band) => overlaps(band, piece)).map((band) => band.name);
      const className = [piece.isWord ? "word" : "gap", ...new Set(names)].join(" ");
      if (piece.node.className !== className) piece.node.className = className;
    }
    const nodesIn = (span) =>
      block.pieces.filter((each) => each.isWord && overlaps(each, span)).map(({ node }) => node);
    const anchored = labels.map((label) => ({ ...label, nodes: nodesIn(label) }));
    drawGloss(
      block.gloss,
      anchored.filter(({ nodes }) => nodes.length),
    );
    block.isPainted = true;
  }

  /** Give each word and each gap a node. A word that had the focus keeps it. */
  #build(block) {
    const focused = block.words.contains(document.activeElement) ? document.activeElement.offset : null;
    const edges = this.text.wordsIn(block).flatMap(({ start, end }) => [start, end]);
    const cuts = [block.start, ...edges.map((edge) => Math.min(Math.max(edge, block.start), block.end)), block.end];
    block.pieces = cuts
      .slice(1)
      .map((end, place) => ({ start: cuts[place], end, isWord: place % 2 === 1 }))
      .filter(({ start, end }) => start < end);
    for (const piece of block.pieces) {
      piece.node = make("span", "", this.text.slice(piece));
      if (piece.isWord) piece.node.offset = piece.start;
    }
    block.words.replaceChildren(...block.pieces.map(({ node }) => node));
    const again = block.pieces.find(({ node }) => node.offset === focused)?.node;
    if (again) Object.assign(again, { tabIndex: -1 }).focus({ preventScroll: true });
  }
}
