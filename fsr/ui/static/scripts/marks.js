// What is marked in a text: a card's evidence, a focus, and the two layers.
import { plain } from "./dom.js";
import { abbreviations, relations } from "./settings.js";
import { lineage, overlaps } from "./text.js";

export const relationOf = (word) => relations[word.relation] ?? word.relation;

const bands = (name, spans) => spans.map(({ start, end }) => ({ start, end, name }));
const label = ({ start, end }, text, side, kind) => ({ start, end, text, side, kind });

/** A focus is what gets explained: a `path` of words up the tree, and a `frame` of which one `role` may matter. */
export function focusOnCard(text, { reason }) {
  if (!reason?.path.every((span) => text.isParsed(span))) return null;
  const frame = reason.frame && { ...reason, name: reason.frame, inferred: reason.link?.inferred, alternatives: [] };
  return { path: reason.path.map(({ start }) => text.wordAt(start)), frame, role: reason.role };
}

/** The frame is the word's own, or else that of the nearest ancestor in one of whose roles it lies. */
export function focusOnWord(word) {
  const evokedBy = (each) => word.part.frames.find(({ target }) => target.some((span) => overlaps(span, each)));
  const roleIn = (frame) => frame?.roles.find((role) => overlaps(role, word))?.name;
  const path = lineage(word);
  const frame = evokedBy(word) ?? path.map(evokedBy).find(roleIn);
  return { word, path, frame, role: frame === evokedBy(word) ? null : roleIn(frame) };
}

/** Where nothing states an answer, a sentence's main word shows what it is about. */
export function focusOnSentence(text, { start }) {
  const [first] = text.wordsIn({ start, end: start + 1 });
  return first?.part && { ...focusOnWord(lineage(first).at(-1)), word: null };
}

/** The spans that were not read for a card's question, within the part of the story that it names. */
export function unreadParts(text, { read, scope }) {
  const ends = [scope?.start ?? 0, ...read.map(({ end }) => end)];
  const gaps = ends.map((start, place) => ({ start, end: read[place]?.start ?? (scope ?? text.span).end }));
  return read.length ? gaps.filter((gap) => text.wordsIn(gap).length) : [];
}

export function cardBands(text, card) {
  return [
    ...bands("unread", unreadParts(text, card)),
    ...bands("evidence", card.evidence),
    ...bands("answer", card.support),
  ];
}

export function focusBands(focus) {
  if (!focus) return [];
  const { word, path, frame } = focus;
  return [
    ...bands("selected", word ? [word] : []),
    ...bands("ancestor", path.slice(word ? 1 : 0)),
    ...bands("target", frame?.target ?? []),
    ...bands("role", frame?.roles ?? []),
  ];
}

/** Frames stand over their words and roles under them. A layer that is switched on has its side to itself. */
export function labelsIn(words, focus, { frames, syntax }) {
  const frameLabel = ({ name, target, inferred }) =>
    label(target[0], plain(name) + (inferred ? "?" : ""), "over", "frame");
  const relationLabel = (side) => (word) => ({
    ...label(word, relationOf(word), side, "relation"),
    short: abbreviations[relationOf(word)],
  });
  const { path = [], frame } = focus ?? {};
  const steps = path.filter(
    (word) => word.head && path.includes(word.head) && !(frame && overlaps(frame.target[0], word)),
  );
  const parts = new Set(words.map((word) => word.part).filter(Boolean));
  const over = frames
    ? [...parts].flatMap((part) => part.frames).map(frameLabel)
    : [...(frame ? [frameLabel(frame)] : []), ...steps.map(relationLabel("over"))];
  const under = syntax
    ? words.filter((word) => word.part && word.relation !== "punct").map(relationLabel("under"))
    : (frame?.roles ?? []).map((role) => label(role, plain(role.name), "under", "role"));
  return [...over, ...under];
}
