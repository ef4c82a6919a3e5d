const graphemes = new Intl.Segmenter("en");

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

/** A word and its ancestors, nearest first. */
export const lineage = (word) => (word ? [word, ...lineage(word.head)] : []);

/** The words that share a word's root. */
export function sentenceOf(word) {
  const root = lineage(word).at(-1);
  return word.part.words.filter((each) => lineage(each).at(-1) === root);
}

/**
 * A text and its words, with offsets in code points. It is parsed part by part: until its part arrives, a word is
 * whatever stands between spaces, and after that it has a `head`, a `relation` and that `part`.
 */
export class Text {
  constructor(text) {
    this.characters = Array.from(text);
    this.span = { start: 0, end: this.characters.length };
    this.words = [];
    this.characters.forEach((character, place) => {
      if (/\s/.test(character)) return;
      if (this.words.at(-1)?.end === place) this.words.at(-1).end++;
      else this.words.push({ start: place, end: place + 1 });
    });
  }

  slice({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  /** The words that share a character with a span. */
  wordsIn(span) {
    return this.words.slice(...this.#range(span));
  }

  wordAt(offset) {
    return this.wordsIn({ start: offset, end: offset + 1 })[0];
  }

  /** The word `step` places from the one at `offset`, if there is one. */
  wordFrom(offset, step) {
    return this.words[this.#range({ start: offset, end: offset })[0] + step];
  }

  isParsed(span) {
    return this.wordsIn(span).every((word) => word.part);
  }

  /** Take in a part's parse. Return whether it was new. */
  add({ start = 0, end = this.span.end, words, frames }) {
    const [first, last] = this.#range({ start, end });
    const replaced = this.words.slice(first, last);
    if (replaced.some((word) => word.part)) return false;
    const part = { frames };
    const parsed = words.map(([from, to, , relation]) => ({ start: from, end: to, relation, part }));
    words.forEach(([, , head], place) => {
      parsed[place].head = parsed[head] ?? null;
    });
    part.words = this.#joinGraphemes(parsed);
    // A very long word can cross a part's edge.
    const before = replaced[0]?.start < start ? [{ start: replaced[0].start, end: start }] : [];
    const after = replaced.at(-1)?.end > end ? [{ start: end, end: replaced.at(-1).end }] : [];
    this.words.splice(first, replaced.length, ...before, ...part.words, ...after);
    return true;
  }

  #range({ start, end }) {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.words[middle].end <= start) low = middle + 1;
      else high = middle;
    }
    while (high < this.words.length && this.words[high].start < end) high++;
    return [low, high];
  }

  /** spaCy cuts a flag or a joined emoji into several words. The highest of them in the tree stands for all. */
  #joinGraphemes(words) {
    const joined = [];
    for (const word of words) {
      const last = joined.at(-1);
      if (last?.end !== word.start || !this.#sharesGrapheme(last, word)) {
        joined.push(word);
        continue;
      }
      const [kept, dropped] = lineage(word).length < lineage(last).length ? [word, last] : [last, word];
      for (const each of words) if (each.head === dropped) each.head = kept;
      joined[joined.length - 1] = Object.assign(kept, { start: last.start, end: word.end });
    }
    return joined;
  }

  #sharesGrapheme(word, next) {
    const first = this.slice(word);
    return graphemes.segment(first + this.slice(next)).containing(first.length).index < first.length;
  }
}
