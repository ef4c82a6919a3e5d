import { Cards } from "./cards.js";
import { fromTemplate, make, onPress, part, wide } from "./dom.js";
import { explain } from "./inspector.js";
import { cardBands, focusBands, focusOnCard, focusOnSentence, focusOnWord, labelsIn, unreadParts } from "./marks.js";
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
    const isStoryOnly = !run.sheet.total;
    if (isStoryOnly !== part(".panes").classList.contains("story-only")) part("[name=frames]").checked = isStoryOnly;
    part(".panes").classList.toggle("story-only", isStoryOnly);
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
    const explained = this.#picker.word ?? this.#anchor;
    if (explained && overlaps(explained, span)) this.#explain();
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
    node.querySelector("button").addEventListener("click", () => this.#revealEvidence());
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
    if (wide.matches) this.#revealEvidence();
    else if (!isFirst) {
      scrollBy(0, top() - before); // the card above has just closed
      this.#cards.find(".passage")?.scrollIntoView({ block: "nearest" });
    }
  }

  /** On a wide page only the story's own pane scrolls, and only if it must. */
  #revealEvidence() {
    const [pane, node] = [part(".story"), this.#anchor && this.#story.nodeAt(this.#anchor.start)];
    if (!node) return;
    if (!wide.matches) return node.scrollIntoView({ block: "center" });
    const offset = node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (offset < 20 || offset > pane.clientHeight - 90) pane.scrollTop += offset - pane.clientHeight / 2.5;
  }

  /** What is explained, and in which text: the selected word, or else the card's reason, or else a sentence. */
  get #subject() {
    const [{ word, view }, card, story] = [this.#picker, this.#cards.current, this.#story.text];
    if (word) return { text: view.text, focus: word.part && focusOnWord(word) };
    if (card?.reason) return { text: story, focus: focusOnCard(story, card) };
    return { text: story, focus: this.#anchor && focusOnSentence(story, this.#anchor) };
  }

  /** The place in the story that is explained while no word is selected. */
  get #anchor() {
    const card = this.#cards.current;
    if (!this.#run.sheet.total) return this.#story.text.words[0];
    return card?.reason?.path[0] ?? card?.evidence[0];
  }

  #explain() {
    if (!this.#run) return;
    const [{ word }, card, { text, focus }] = [this.#picker, this.#cards.current, this.#subject];
    const link = card?.reason?.link;
    const isLinked =
      link?.frames.length > 1 && text === this.#story.text && focus?.frame?.target[0].start === link.story.start;
    const title = word ? `“${text.slice(word)}”` : nameSubject(card, this.#anchor);
    const hint = word
      ? "Finding its frames and tree…"
      : "Select any word to see its frame, its roles and its ancestors.";
    this.#showDock(title, hint);
    const container =
      word || wide.matches || !card ? part(".inspector .content") : this.#cards.find(".excerpt .content");
    if (focus && container) explain(container, text, focus, isLinked && link);
    if (!focus && (word || (this.#run.isOver && this.#anchor))) this.#story.text.parse(word ?? this.#anchor);
    part(".partial").hidden = !(card && unreadParts(this.#story.text, card).length);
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

function nameSubject(card, anchor) {
  if (!anchor) return "Frames and trees";
  if (!card) return "The first sentence";
  return card.reason ? `Why, for question ${card.number}` : `The evidence for question ${card.number}`;
}
