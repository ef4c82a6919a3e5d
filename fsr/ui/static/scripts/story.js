import { cutIntoBlocks } from "./blocks.js";
import { call } from "./server.js";
import { Text } from "./text.js";

/** One of a run's stories. The run sends its parse part by part, and a part that is needed sooner is asked for. */
export class Story extends Text {
  #source;
  #model;
  #onParse;
  #asked = new Set();

  /** `onParse` gets the span that has been parsed, or else nothing and the error. */
  constructor({ text, paragraphs }, model, onParse) {
    super(text);
    this.blocks = cutIntoBlocks(this, paragraphs);
    this.#source = text;
    this.#model = model;
    this.#onParse = onParse;
  }

  add(part) {
    if (super.add(part)) this.#onParse(part);
  }

  async parse({ start, end }) {
    const name = `${start} ${end}`;
    if (this.isParsed({ start, end }) || this.#asked.has(name)) return;
    this.#asked.add(name);
    try {
      for await (const { parts = [] } of call("page_parse", [this.#source, start, end, this.#model])) {
        for (const part of parts) this.add(JSON.parse(part));
      }
    } catch (error) {
      this.#onParse(null, error);
      this.#asked.delete(name);
    }
  }
}
