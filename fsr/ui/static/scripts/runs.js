import { ConnectionLost, call } from "./server.js";
import { keep, recall } from "./storage.js";

const RETRY_MS = 1500;
const MAX_TRIES = 40;

/**
 * The only owner of what is running and what is shown. One run is active at a time, and a new one ends the last.
 *
 * A run is plain data: its `request`, and the sum of the updates that results_panel.py has sent for it.
 */
export class Runs {
  /** The visitor's latest answers. They are kept while an example is shown, and until a later run has some. */
  own = null;
  shown = null;
  active = null;
  error = null;
  #controller = null;
  #onChange;
  #onFirstAnswer;

  constructor({ onChange, onFirstAnswer }) {
    this.#onChange = onChange;
    this.#onFirstAnswer = onFirstAnswer;
    addEventListener("pagehide", () => this.#store());
    document.addEventListener("visibilitychange", () => this.#store()); // a phone may drop a hidden tab
  }

  /** Show the answers from before a reload, if there are any, and finish their run if it was cut short. */
  restore() {
    this.own = recall("answers");
    this.shown = this.own;
    if (!this.own) return false;
    this.own.isOver ||= Boolean(this.own.summary); // the rest of its parse can wait until it is needed
    if (!this.own.isOver) this.#follow(this.own);
    return true;
  }

  /** The request that is already running is not started again, so a double click runs once. */
  start(request) {
    if (JSON.stringify(request) === JSON.stringify(this.active?.request)) return;
    this.#follow({ request, status: "Reading…", cards: [], parts: [] });
  }

  stop() {
    this.#end();
    this.#onChange();
  }

  showOwn() {
    this.#end();
    this.shown = this.own;
    this.error = null;
    this.#onChange();
  }

  #end() {
    if (!this.active) return;
    this.#controller.abort();
    this.active.isOver = true;
    this.active = null;
    this.#store();
  }

  async #follow(run) {
    this.#end();
    this.#controller = new AbortController();
    this.active = run;
    this.error = null;
    this.#onChange();
    const { signal } = this.#controller;
    const error = await this.#receive(run, signal).catch((thrown) => thrown);
    if (signal.aborted) return;
    this.error = error?.message ?? null;
    if (error && !run.request.isExample) this.shown = this.own ?? this.shown;
    this.stop();
  }

  /** The server keeps nothing, so after a lost connection the run starts again. Its cards stay meanwhile. */
  async #receive(run, signal) {
    const { story, questions, title, model, readAll, check } = run.request;
    for (let tries = 1; !signal.aborted; tries++) {
      try {
        for await (const update of call("page_answer", [story, questions, title, model, readAll, check], signal)) {
          this.#add(run, update);
        }
        return;
      } catch (error) {
        if (!(error instanceof ConnectionLost) || tries === MAX_TRIES) throw error;
        if (run.summary) return; // what is left of the story is parsed when it is needed
        if (!signal.aborted) this.#add(run, { status: "The connection was lost. Trying again…" });
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  #add(run, { sheet, card, parts = [], ...others }) {
    Object.assign(run, others);
    if (sheet) {
      run.sheet ??= JSON.parse(sheet);
      this.shown = run;
    }
    const added = card && JSON.parse(card);
    if (added?.place === run.cards.length) run.cards.push(added);
    for (const each of parts.map((text) => JSON.parse(text))) {
      if (!run.parts.some(({ story, start }) => story === each.story && start === each.start)) run.parts.push(each);
    }
    if ((card || parts.length) && !run.request.isExample && run !== this.own) {
      this.own = run;
      this.#onFirstAnswer(run);
    }
    this.#onChange();
  }

  #store() {
    const { own } = this;
    if (own) keep("answers", own, { ...own, parts: [] }, { ...own, parts: [], downloads: null });
  }
}
