import { make, part } from "./dom.js";
import { ask, ConnectionLost } from "./server.js";

const PAUSE_MS = 400;
const RETRY_MS = 3000;

/** "Read as": how the server reads the two boxes, shortly after the typing pauses. */
export class Preview {
  #texts = ["", ""];
  #timer;

  show({ story, questions }) {
    if (story === this.#texts[0] && questions === this.#texts[1]) return;
    this.#texts = [story, questions];
    clearTimeout(this.#timer);
    part(".read-as").hidden = !(story + questions).trim();
    if (!part(".read-as").hidden) this.#timer = setTimeout(() => this.#update(), PAUSE_MS);
  }

  async #update() {
    const texts = this.#texts;
    try {
      const { html } = await ask("page_preview", ...texts);
      if (texts === this.#texts) part(".sheet").innerHTML = html;
    } catch (error) {
      if (texts !== this.#texts) return;
      part(".sheet").replaceChildren(make("p", "warning", error.message));
      if (error instanceof ConnectionLost) this.#timer = setTimeout(() => this.#update(), RETRY_MS);
    }
  }
}
