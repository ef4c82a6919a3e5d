// Runs once, with `element` as the answer's container. Users' text is only ever set as textContent.
const wordsOf = (word) => [...word.closest(".text").querySelectorAll(".word")];
const indices = (list) => list.split(" ").filter(Boolean).map(Number);

function make(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function select(word) {
  const words = wordsOf(word);
  const ancestors = indices(word.dataset.ancestors).map((index) => words[index]);
  element.querySelectorAll(".selected, .ancestor").forEach((old) => old.classList.remove("selected", "ancestor"));
  words.forEach((other) => (other.tabIndex = other === word ? 0 : -1));
  word.classList.add("selected");
  ancestors.forEach((ancestor) => ancestor.classList.add("ancestor"));

  const chain = make("p", "chain", "");
  chain.append(make("b", "", "Ancestors"));
  for (const link of [word, ...ancestors]) {
    const relation = link.dataset.ancestors ? `${link.dataset.relation} →` : "root";
    chain.append(make("span", "link", link.textContent), make("span", "relation", relation));
  }
  const cards = word.closest(".text").querySelectorAll("template");
  const frames = indices(word.dataset.frames).map((index) => cards[index].content.cloneNode(true));
  if (!frames.length) frames.push(make("p", "hint", "This word evokes no frame."));
  element.querySelector(".inspector").replaceChildren(chain, ...frames);
}

element.addEventListener("click", (event) => {
  if (event.target.matches(".word")) select(event.target);
});

element.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Enter: 0, " ": 0 }[event.key];
  if (step === undefined || !event.target.matches(".word")) return;
  event.preventDefault();
  const words = wordsOf(event.target);
  const next = words[words.indexOf(event.target) + step] ?? event.target;
  next.focus();
  select(next);
});
