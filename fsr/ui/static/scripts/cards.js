import { make, part } from "./dom.js";
import { Text } from "./text.js";
import { TextView } from "./text_view.js";

const FEW_CARDS = 4; // more get a row of numbers to jump by

/** The list of answers. The words of the current card's question and options can be selected. */
export class Cards {
  current = null;
  views = [];
  #nodes = [];
  #onSelect;

  constructor(onSelect) {
    this.#onSelect = onSelect;
  }

  get count() {
    return this.#nodes.length;
  }

  /** One of the current card's parts. */
  find(selector) {
    return this.#nodes[this.current?.place]?.querySelector(selector);
  }

  clear() {
    this.select(null);
    this.#nodes = [];
    part(".cards").replaceChildren();
    part(".numbers").replaceChildren();
  }

  add(card, total) {
    part(".cards").insertAdjacentHTML("beforeend", card.html);
    const node = part(".cards").lastElementChild;
    node.addEventListener("click", () => card !== this.current && this.#onSelect(card));
    this.#nodes.push(node);

    const verdict = { true: "agrees", false: "differs" }[card.agrees];
    const jump = make("button", verdict, String(card.number));
    jump.ariaLabel = `Question ${card.number}${verdict ? `, which ${verdict}` : ""}`;
    jump.addEventListener("click", () => {
      this.#onSelect(card);
      node.scrollIntoView({ block: "nearest" });
    });
    part(".numbers").append(jump);
    part(".numbers").hidden = total <= FEW_CARDS;
  }

  select(card) {
    for (const view of this.views) {
      view.close();
      view.container.textContent = view.text.slice(view.text.span);
      view.container.removeAttribute("tabindex");
    }
    this.#showCurrent(false);
    this.current = card;
    this.#showCurrent(true);
    const containers = card?.asked.length ? this.#nodes[card.place].querySelectorAll(".asked-text") : [];
    this.views = Array.from(containers, (container) => {
      const text = new Text(container.textContent);
      text.add(card.asked[container.dataset.place]);
      container.tabIndex = 0;
      return new TextView(container, text);
    });
  }

  #showCurrent(isCurrent) {
    if (!this.current) return;
    this.#nodes[this.current.place].classList.toggle("current", isCurrent);
    this.find(".number").ariaPressed = String(isCurrent);
    part(".numbers").children[this.current.place].ariaCurrent = String(isCurrent);
  }
}
