import { Cards } from "./cards.js";
import { fromTemplate, make, onPress, part, say, wide } from "./dom.js";
import { explain } from "./inspector.js";
import { cardBands, focusBands, focusOnCard, focusOnWord, labelsIn, unreadParts } from "./marks.js";
import { Story } from "./story.js";
import { overlaps } from "./text.js";
import { TextView } from "./text_view.js";
import { drawNotes } from "./toolbar.js";
import { WordPicker } from "./word_picker.js";

/** The cards, the story and the inspector. They show one run, one of its cards, and perhaps a selected word. */
export class Panes {
  #run = null;
  #stories = [];
  #partCount = 0;
  #cards = new Cards((card) => this.#selectCard(card));
  #picker = new WordPicker(() => this.#explain());
  #story = null; // the view of the story
  #excerpt = null; // the view of the evidence inside the card, where the story is not beside it

  constructor() {
    part(".layers").addEventListener("change", () => this.#mark());
    document.fonts.addEventListener("loadingdone", () => this.#explain());
    wide.addEventListener("change", () => this.#cards.current && this.#selectCard(this.#cards.current));
    onPress(".close", () => this.#picker.close());
  }

  /** Catch up with a run, which has only grown if it is the same as last time. */
  draw(run) {
    part(".panes").hidden = !run;
    if (!run) return;
    if (run !== this.#run) this.#begin(run);
    for (const each of run.parts.slice(this.#partCount)) this.#storyAt(each.story).add(each);
    this.#partCount = run.parts.length;
    for (const card of run.cards.slice(this.#cards.count)) this.#cards.add(card, run.sheet.total);
    if (!this.#cards.current && run.cards.length) this.#selectCard(run.cards[0]);
  }

  #begin(run) {
    this.#picker.forget();
    this.#cards.clear();
    [this.#run, this.#stories, this.#partCount] = [run, [], 0];
    drawNotes(run.sheet.notes);
    part(".panes").classList.toggle("story-only", !run.sheet.total);
    if (!run.sheet.total) part("[name=frames]").checked = true;
    this.#showStory(this.#storyAt(0));
    this.#showExcerpt(null);
    this.#explain();
  }

  #storyAt(index) {
    const { sheet, request } = this.#run;
    this.#stories[index] ??= new Story(sheet.stories[index], request.model, (span, error) => {
      if (this.#stories[index] !== this.#story?.text) return;
      if (error) this.#showDock("The selected word", error.message);
      else this.#parsed(span);
    });
    return this.#stories[index];
  }

  #parsed(span) {
    for (const view of [this.#story, this.#excerpt]) view?.refresh(span);
    const explained = this.#picker.word ?? this.#cards.current?.reason?.words ?? this.#story.text.words[0];
    if (overlaps(explained, span)) this.#explain();
  }

  #showStory(story) {
    if (story === this.#story?.text) return;
    this.#story?.close();
    this.#story = new TextView(part(".story"), story, story.blocks);
    part(".story").scrollTop = 0;
  }

  #showExcerpt(card) {
    this.#excerpt?.close();
    part(".excerpt")?.remove();
    this.#excerpt = null;
    if (wide.matches || !card?.evidence.length) return;
    const node = fromTemplate("excerpt");
    const needed = [...card.support, ...(card.reason?.path ?? [])];
    const sentences = card.evidence.filter((each, place) => !place || needed.some((span) => overlaps(span, each)));
    this.#cards.find(".more").prepend(node);
    sentences.sort((one, other) => one.start - other.start);
    this.#excerpt = new TextView(node.querySelector(".passage"), this.#story.text, sentences);
    node.querySelector("button").addEventListener("click", () => this.#revealEvidence(card));
  }

  #selectCard(card) {
    const isFirst = !this.#cards.current;
    const top = () => part(".cards").children[card.place].getBoundingClientRect().top;
    const before = top();
    this.#picker.forget();
    this.#cards.select(card);
    this.#showStory(this.#storyAt(card.story));
    this.#showExcerpt(card);
    this.#explain();
    if (card.reason) this.#story.text.parse(card.reason.words);
    if (wide.matches) this.#revealEvidence(card);
    else if (!isFirst) {
      scrollBy(0, top() - before); // the card above has just closed
      this.#cards.find(".passage")?.scrollIntoView({ block: "nearest" });
    }
  }

  /** On a wide page only the story's own pane scrolls, and only if it must. */
  #revealEvidence({ reason, support, evidence }) {
    const [pane, span] = [part(".story"), reason?.path[0] ?? support[0] ?? evidence[0]];
    const node = span && this.#story.nodeAt(span.start);
    if (!node) return;
    if (!wide.matches) return node.scrollIntoView({ block: "center" });
    const offset = node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (offset < 20 || offset > pane.clientHeight - 90) pane.scrollTop += offset - pane.clientHeight / 2.5;
  }

  /** What is explained, and in which text: the selected word, or else the card's reason, or else the first root. */
  get #subject() {
    const [{ word, view }, card, story] = [this.#picker, this.#cards.current, this.#story.text];
    if (word) return { text: view.text, focus: word.part && focusOnWord(word) };
    if (this.#run.sheet.total) return { text: story, focus: card && focusOnCard(story, card) };
    const root = story.words[0].part?.words.find((each) => !each.head);
    return { text: story, focus: root && focusOnWord(root) };
  }

  #explain() {
    if (!this.#run) return;
    const [{ word }, card, { text, focus }] = [this.#picker, this.#cards.current, this.#subject];
    const link = card?.reason?.link;
    const isLinked = link?.frames.length > 1 && text === this.#story.text && focus?.frame?.target[0].start === link.story.start;
    const title = word ? `“${text.slice(word)}”` : card ? `Why, for question ${card.number}` : "The first sentence";
    const hint = word ? "Finding its frames and tree…" : "Select any word to see its frame, its roles and its ancestors.";
    this.#showDock(title, hint);
    const container = word || wide.matches || !card ? part(".inspector .content") : this.#cards.find(".excerpt .content");
    if (focus && container) explain(container, text, focus, isLinked && link);
    if (word && !focus) text.parse(word);
    const share = card && card.read.reduce((sum, { start, end }) => sum + end - start, 0) / this.#story.text.span.end;
    const isPartial = card && unreadParts(this.#story.text, card).length > 0;
    part(".partial").hidden = !isPartial;
    say(part(".share"), isPartial && `${Math.max(1, Math.round(100 * share))}%`);
    part(".read-rest").hidden = this.#run.request.readAll;
    this.#mark();
  }

  #showDock(title, hint) {
    part(".inspector h2").textContent = title;
    part(".inspector .content").replaceChildren(make("p", "hint", hint));
    part(".panes").classList.toggle("has-word", Boolean(this.#picker.word));
  }

  #mark() {
    const [card, story, { text, focus }] = [this.#cards.current, this.#story.text, this.#subject];
    const layers = { frames: part("[name=frames]").checked, syntax: part("[name=syntax]").checked };
    const own = text === story ? focus : null;
    const bands = [...(card ? cardBands(story, card) : []), ...focusBands(own)];
    for (const view of [this.#story, this.#excerpt]) {
      view?.mark((block) => {
        if (this.#run.isOver && (layers.frames || layers.syntax)) story.parse(block);
        return { bands, labels: labelsIn(story.wordsIn(block), own, layers) };
      });
    }
    for (const view of this.#cards.views) {
      view.mark(() => ({ bands: view.text === text ? focusBands(focus) : [], labels: [] }));
    }
  }
}
