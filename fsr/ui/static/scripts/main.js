import { onPress, part } from "./dom.js";
import { Editor } from "./editor.js";
import { Panes } from "./panes.js";
import { Runs } from "./runs.js";
import { examples } from "./settings.js";
import { download, drawToolbar } from "./toolbar.js";

/** Connect the page's controls. Every way of asking leads to `runs.start`, and every change to `draw`. */
export function start() {
  const editor = new Editor(draw);
  const panes = new Panes();
  const runs = new Runs({ onChange: draw, onFirstAnswer: foldEditor });

  function draw() {
    drawToolbar(runs, editor);
    panes.draw(runs.shown);
  }

  function foldEditor(run) {
    if (!editor.isOpen || !editor.matches(run.request)) return; // the visitor is typing again
    editor.isOpen = false;
    part(".toolbar").focus({ preventScroll: true });
    part(".masthead").scrollIntoView({ block: "nearest" });
  }

  function begin(request) {
    editor.tell([]);
    runs.start({ check: false, ...request });
    part(".toolbar").scrollIntoView({ block: "nearest" });
  }

  function exampleRequest([example, [story, questions]]) {
    return { ...editor.request, story, questions, title: example, readAll: false, check: false, isExample: true };
  }

  onPress(".answer-button", () => begin(editor.request));
  onPress(".check-button", () => begin({ ...editor.request, check: true }));
  onPress(".stop", () => runs.stop());
  onPress(".back", () => runs.showOwn());
  onPress(".read-rest", () => {
    editor.readAll();
    begin({ ...runs.shown.request, readAll: true });
  });
  onPress(".edit", () => {
    if (editor.isOpen) editor.isOpen = false;
    else editor.edit();
  });
  onPress(".copy-example", () => {
    editor.replace({ ...runs.shown.request, title: "" });
    editor.edit();
  });
  part(".editor").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) begin(editor.request);
  });
  examples.forEach((example, place) => {
    onPress(`.examples button:nth-of-type(${place + 1})`, () => begin(exampleRequest(example)));
  });
  for (const button of part(".downloads").querySelectorAll("button")) {
    button.addEventListener("click", () => download(runs.shown, button.value));
  }

  if (!runs.restore()) {
    editor.isOpen = true;
    runs.start(exampleRequest(examples[0]));
  }
  draw();
  part("").inert = false;
}
