// The scripts in this folder run as one, in the order that page.py lists. Users' text is only ever set as text.
function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function fromTemplate(name) {
  return document.querySelector(`#results .${name}-template`).content.cloneNode(true);
}

const spaced = (name) => name.replaceAll("_", " ");

/** Undoable classes and labels, so that clearing them never has to search a long story. */
class Marks {
  #undo = [];

  add(nodes, className) {
    for (const node of nodes) node.classList.add(className);
    this.#undo.push(() => nodes.forEach((node) => node.classList.remove(className)));
  }

  label(node, name, text) {
    if (!node) return;
    node.dataset[name] = text;
    this.#undo.push(() => delete node.dataset[name]);
  }

  clear() {
    this.#undo.splice(0).forEach((undo) => undo());
  }
}
