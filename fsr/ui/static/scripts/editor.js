import { make, onPress, part } from "./dom.js";
import { Preview } from "./preview.js";
import { ask, upload } from "./server.js";
import { examples, maxUploadBytes } from "./settings.js";
import { keep, recall } from "./storage.js";

const TEXTS = ["story", "questions", "title"];
const EMPTY = { story: "", questions: "", title: "" };
const MAX_UNDO = 20;

const isEmpty = (texts) => TEXTS.every((name) => !texts[name]);
const isExample = (text) => examples.some(([, texts]) => texts.includes(text));

/** The boxes and settings. Every change is stored at once, and whatever replaces the text can be undone. */
export class Editor {
  #form = part(".editor");
  #fields = this.#form.elements;
  #preview = new Preview();
  #history = { undo: [], redo: [] };
  #opening = null;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    this.#restore(recall("draft"));
    this.#form.addEventListener("input", () => this.#changed());
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#fields.file.addEventListener("change", () => this.#open(this.#fields.file.files[0]));
    this.#fields.story.addEventListener("paste", () => this.#dropExample());
    onPress(".open-file", () => this.#fields.file.click());
    onPress(".clear", () => this.replace(EMPTY));
    onPress(".undo", () => this.#step("undo", "redo"));
    onPress(".redo", () => this.#step("redo", "undo"));
    this.#draw();
  }

  get texts() {
    return Object.fromEntries(TEXTS.map((name) => [name, this.#fields[name].value.toWellFormed()]));
  }

  get request() {
    return { ...this.texts, model: this.#fields.model.value, readAll: this.#fields.readAll.checked };
  }

  get isOpen() {
    return !this.#form.hidden;
  }

  set isOpen(isOpen) {
    this.#form.hidden = !isOpen;
    this.#changed();
  }

  /** Whether the boxes and settings still are as they were for `request`. */
  matches(request) {
    return Object.entries(this.request).every(([name, value]) => value === request[name]);
  }

  edit() {
    this.isOpen = true;
    this.#fields.questions.focus();
  }

  readAll() {
    this.#fields.readAll.checked = true;
    this.#changed();
  }

  replace(texts, notes = []) {
    if (!isEmpty(this.texts)) this.#history.undo = [...this.#history.undo, this.texts].slice(-MAX_UNDO);
    this.#fill(texts);
    this.tell(notes);
  }

  tell(notes) {
    part(".notes").replaceChildren(...notes.map((note) => make("p", "warning", note)));
  }

  /** A story that is pasted over a copied example does not inherit its questions. */
  #dropExample() {
    const { value, selectionStart, selectionEnd } = this.#fields.story;
    const isReplaced = selectionEnd - selectionStart === value.length && (!value || isExample(value));
    if (isReplaced && isExample(this.texts.questions)) this.replace(EMPTY);
  }

  #step(from, to) {
    this.#history[to].push(this.texts);
    this.#fill(this.#history[from].pop());
    this.tell([]);
  }

  #fill(texts) {
    for (const name of TEXTS) Object.assign(this.#fields[name], { value: texts[name], scrollTop: 0 });
    this.#opening = null;
    this.#changed();
  }

  async #open(file) {
    if (!file) return;
    this.#opening = file;
    this.#fields.file.value = "";
    this.tell([`Opening ${file.name}…`]);
    try {
      if (file.size > maxUploadBytes) {
        throw new Error(`${file.name} is larger than the limit of ${maxUploadBytes / 2 ** 20} MB.`);
      }
      const own = [this.texts.story, this.texts.questions].map((text) => (isExample(text) ? "" : text));
      const opened = JSON.parse((await ask("page_open", await upload(file), file.name, ...own)).opened);
      if (this.#opening === file) this.replace(opened, opened.notes);
    } catch (error) {
      if (this.#opening === file) this.tell([error.message]);
    }
  }

  #restore(draft) {
    if (!draft) return;
    for (const name of TEXTS) this.#fields[name].value = draft[name];
    for (const choice of this.#form.querySelectorAll("[name=model]")) choice.checked ||= choice.value === draft.model;
    this.#fields.readAll.checked = draft.readAll;
    this.#history = draft.history ?? this.#history;
    this.#form.hidden = !draft.isOpen;
  }

  #changed() {
    const draft = { ...this.request, isOpen: this.isOpen };
    if (!keep("draft", { ...draft, history: this.#history }, draft)) {
      keep("answers"); // they can be had again, and the text cannot
      keep("draft", draft);
    }
    this.#draw();
    this.#onChange();
  }

  #draw() {
    for (const name of ["undo", "redo"]) part(`.${name}`).hidden = !this.#history[name].length;
    part(".clear").hidden = isEmpty(this.texts);
    if (this.isOpen) this.#preview.show(this.texts);
  }
}
