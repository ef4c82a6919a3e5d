// Users' text is only ever set as text here. Markup comes from the server's templates, which escape it.

/** Where the story stands beside the cards. The style sheets use the same width. */
export const wide = matchMedia("(min-width: 900px)");

export const part = (selector) => document.querySelector(`#ssag ${selector}`);

export function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export const fromTemplate = (name) => part(`.${name}-template`).content.firstElementChild.cloneNode(true);

/** Show `text` in `node`, and hide it while there is none. Unchanged text is not read out again. */
export function say(node, text) {
  if (node.textContent !== (text ?? "")) node.textContent = text ?? "";
  node.hidden = !text;
}

/** A button that hides itself hands the focus to the part of the page that it is in. */
export function onPress(selector, act) {
  const button = part(selector);
  button.addEventListener("click", () => {
    act();
    if (button.offsetParent || ![button, document.body].includes(document.activeElement)) return;
    button.closest("[tabindex]")?.focus({ preventScroll: true });
  });
}

/** FrameNet's name for a frame or a role, as ordinary words. */
export const plain = (name) => name.replaceAll("_", " ").toLowerCase();
