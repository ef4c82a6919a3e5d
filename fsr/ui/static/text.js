// A longer text is drawn in blocks, so that the browser lays out and paints only those in view.
const BLOCK_WORDS = 150;

/** A text whose words can be selected. Its visible text is the input, character for character. */
class MarkedText {
  static byContainer = new WeakMap();

  /** Without an analysis, its words are whatever stands between spaces. Offsets count code points. */
  constructor(container, text, analysis, name) {
    this.characters = Array.from(text);
    this.analysis = analysis;
    this.words = analysis?.words ?? this.#splitAtSpaces();
    this.nodes = this.words.map(([start, end, , relation], index) => {
      const node = make("span", "word", this.slice({ start, end }));
      if (analysis) Object.assign(node, { role: "button", wordIndex: index }).dataset.relation = relation;
      return node;
    });
    this.gaps = this.words.map(([, end], index) => this.slice({ start: end, end: this.words[index + 1]?.[0] }));
    for (const frame of analysis?.frames ?? []) {
      const target = this.covering(frame.target[0])[0];
      if (target) target.dataset.frame = frame.name + (frame.inferred ? "?" : "");
    }
    // A gap is in its word's wrapper, so that a marked sentence is one unbroken band.
    this.wrappers = this.nodes.map((node, index) => {
      const wrapper = document.createElement("span");
      wrapper.append(node, this.gaps[index]);
      return wrapper;
    });
    const opening = this.slice({ start: 0, end: this.words[0]?.[0] });
    const blocks = this.#blocks();
    container.replaceChildren(...(blocks.length > 1 ? blocks : blocks[0].childNodes));
    (blocks.length > 1 ? blocks[0] : container).prepend(opening);
    container.classList.add("text");
    if (name) Object.assign(container, { role: "group", ariaLabel: name });
    MarkedText.byContainer.set(container, this);
    this.focusable = null;
    if (analysis) this.makeFocusable(0);
  }

  slice({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  /** The indices of the words that share a character with a span. */
  within({ start, end }) {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.words[middle][1] <= start) low = middle + 1;
      else high = middle;
    }
    const found = [];
    while (low < this.words.length && this.words[low][0] < end) found.push(low++);
    return found;
  }

  covering(span) {
    return this.within(span).map((index) => this.nodes[index]);
  }

  /** The same with the spaces between them. */
  band(span) {
    return this.within(span).map((index, place, all) => (place + 1 < all.length ? this.wrappers : this.nodes)[index]);
  }

  ancestors(index) {
    const found = [];
    for (let head = this.words[index][2]; head !== null; head = this.words[head][2]) found.push(head);
    return found;
  }

  /** The indices of the words that share a word's root. */
  sentence(index) {
    const root = (each) => this.ancestors(each).at(-1) ?? each;
    let [first, last] = [index, index];
    while (first > 0 && root(first - 1) === root(index)) first--;
    while (last + 1 < this.words.length && root(last + 1) === root(index)) last++;
    return Array.from({ length: last - first + 1 }, (_, place) => first + place);
  }

  framesAt(index) {
    const [start] = this.words[index];
    return this.analysis.frames.filter((frame) => frame.target.some((word) => word.start === start));
  }

  /** One word of each text is a tab stop, and the arrow keys reach the others. */
  makeFocusable(index) {
    this.focusable?.removeAttribute("tabindex");
    this.focusable = this.nodes[index];
    this.focusable?.setAttribute("tabindex", "0");
  }

  /** A block ends with a line. In a very long line it ends with a sentence, or failing that anywhere. */
  #blocks() {
    const blocks = [make("div", "stretch")];
    let size = 0;
    this.wrappers.forEach((wrapper, index) => {
      blocks.at(-1).append(wrapper);
      const gap = this.gaps[index];
      const needed = gap.endsWith("\n") ? 1 : gap && /[.!?]$/.test(this.nodes[index].textContent) ? 6 : 12;
      if (++size >= needed * BLOCK_WORDS && index + 1 < this.wrappers.length) {
        blocks.at(-1).style.setProperty("--words", size);
        blocks.push(make("div", "stretch"));
        size = 0;
      }
    });
    blocks.at(-1).style.setProperty("--words", size);
    return blocks;
  }

  #splitAtSpaces() {
    const words = [];
    this.characters.forEach((character, place) => {
      if (/\s/.test(character)) return;
      if (words.at(-1)?.[1] === place) words.at(-1)[1]++;
      else words.push([place, place + 1]);
    });
    return words;
  }
}
