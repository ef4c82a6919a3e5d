// A longer paragraph is cut, so that marking a word never lays out much text.
const LONGEST_BLOCK = 5000;

/** Cut a story into blocks that together are all of it: its heading, and its paragraphs with their numbers. */
export function cutIntoBlocks(text, paragraphs) {
  const starts = paragraphs.map(({ start }) => withIndent(text, start));
  const blocks = paragraphs.map(({ name }, place) => ({
    start: starts[place],
    end: starts[place + 1] ?? text.span.end,
    number: paragraphs.length > 1 ? name : null,
  }));
  const above = { start: 0, end: starts[0] ?? text.span.end, isHeading: blocks.length > 0 };
  return [above, ...blocks].filter(({ start, end }) => start < end).flatMap((block) => shorten(text, block));
}

function withIndent(text, start) {
  let first = start;
  while (/[ \t\u00a0]/.test(text.characters[first - 1] ?? "")) first--;
  return first;
}

/** Cut at the start of a line, or else of a sentence, or else of a word. */
function shorten(text, block) {
  if (block.end - block.start <= LONGEST_BLOCK) return [block];
  const words = text.wordsIn({ start: block.start + LONGEST_BLOCK / 2, end: block.start + LONGEST_BLOCK }).slice(1);
  const after = (pattern) => words.findLast(({ start }) => pattern.test(text.slice({ start: start - 2, end: start })));
  const cut = (after(/\n$/) ?? after(/[.!?]\s/) ?? words.at(-1))?.start;
  if (!cut) return [block];
  return [{ ...block, end: cut }, ...shorten(text, { start: cut, end: block.end, isContinued: true })];
}
