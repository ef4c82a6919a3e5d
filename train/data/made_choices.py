"""Rule-made questions of the kinds that teachers write, which rules derive from ordinary multiple-choice ones."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from fsr.language.answer_match import answer_words
from fsr.language.options import read_options
from fsr.types import Item, Question
from train.data.annotations import AnnotationCache
from train.data.statements import BLANK, Wording, as_phrase, fill, reword

# How many of each kind there are, for each ordinary question.
SHARES = {
    "true or false": 0.05,
    "yes or no": 0.05,
    "fill in the blank": 0.03,
    "NOT": 0.06,
    "all of the above": 0.03,
    "both A and C": 0.015,
    "none of these": 0.14,
    "unrelated story": 0.08,
}
SPLIT_LISTS = 0.09  # more of "all of the above" and "both A and C"
WHICH_IS_TRUE = ("Which of these is true?", "Which of the following is true?", "Which statement is correct?")
WHICH_IS_FALSE = ("Which of these is NOT true?", "Which statement is false?", "All of these are true EXCEPT:")


@dataclass(frozen=True)
class Fact:
    """A question that can be reworded, with its right answer and a wrong one as phrases."""

    item: Item
    wording: Wording
    right: str
    wrong: str

    def statement(self, is_true: bool) -> str:
        return fill(self.wording.statement, self.right if is_true else self.wrong)


def make_choices(items: Sequence[Item], analyses: AnnotationCache, generator: random.Random) -> list[Item]:
    """Each keeps the `source` of the question that it came from, so no fold trains on a held-out story's facts."""
    by_story = defaultdict(list)
    for item in items:
        options = read_options(item.question.options)
        if len(options.plain) == len(item.question.options) > 2:
            by_story[item.story].append(item)
    stories = generator.sample(sorted(by_story), len(by_story))
    made: dict[str, list[Item]] = defaultdict(list)
    for story, other in zip(stories, [*stories[1:], *stories[:1]], strict=True):
        maker = _Maker(by_story[story], analyses, generator)
        for kind, question, key in maker.questions():
            made[kind].append(Item(story, question, key, kind=kind, source=by_story[story][0].origin))
        if other != story:  # the other story's question, which this one cannot answer
            item = generator.choice(by_story[other])
            stray = replace(
                item, story=story, key=None, answers=(), kind="unrelated story", source=item.source or other
            )
            made["unrelated story"].append(stray)
    chosen = [item for kind, share in SHARES.items() for item in made[kind][: round(share * len(items))]]
    lists = [item for story in stories for item in _split_lists(by_story[story], generator)]
    return chosen + lists[: round(SPLIT_LISTS * len(items))]


def _split_lists(items: Sequence[Item], generator: random.Random) -> Iterator[Item]:
    """A right option such as "figs and jam" becomes two, which the last option names. Beside it goes an ordinary
    question of the same story with the same last option, which is then wrong."""

    def members(option: str) -> list[str]:
        return [part for part in re.split(r",? and |, ", option.strip(" .")) if part]

    singles = [item for item in items if all(len(members(option)) == 1 for option in item.question.options)]
    for item in items:
        assert item.key is not None
        right = members(item.question.options[item.key])
        others = {part for option in item.question.options for part in members(option)}
        wrong = sorted(part for part in others if not set(answer_words(part)) & set(answer_words(" ".join(right))))
        if len(right) not in (2, 3) or not wrong or max(len(part.split()) for part in right) > 3:
            continue
        options = generator.sample([*right, generator.choice(wrong)][:3], 3)
        letters = " and ".join(sorted(ascii_uppercase[options.index(part)] for part in right))
        kind, ending = (
            ("both A and C", f"Both {letters}") if len(right) == 2 else ("all of the above", "All of the above")
        )
        made = replace(item, id=None, kind=kind, source=item.origin)
        yield replace(made, question=Question(item.question.text, (*options, ending)), key=3)
        for single in generator.sample(singles, min(1, len(singles))):
            assert single.key is not None
            key = single.question.options[single.key]
            options = generator.sample([key, *[each for each in single.question.options if each != key][:2]], 3)
            yield replace(made, question=Question(single.question.text, (*options, ending)), key=options.index(key))


class _Maker:
    def __init__(self, items: Sequence[Item], analyses: AnnotationCache, generator: random.Random) -> None:
        self.items, self.random, self.story = items, generator, items[0].story
        self.analysis = analyses[self.story]
        self.facts = []
        absent = set()
        for item in generator.sample(items, len(items)):
            phrases = [as_phrase(option.strip(), analyses[option.strip()]) for option in item.question.options]
            assert item.key is not None
            right = phrases.pop(item.key)
            wrong = [phrase for phrase in phrases if phrase]
            if right and wrong and (wording := reword(item.question.text, analyses[item.question.text])):
                self.facts.append(Fact(item, wording, right, generator.choice(wrong)))
            for option in item.question.options:
                words = analyses[option.strip()].words
                absent |= {word.text.lower() for word in words if word.part_of_speech == "NOUN"}
        self.absent = sorted(noun for noun in absent if noun.rstrip("s") not in self.story.lower())

    def questions(self) -> Iterator[tuple[str, Question, int]]:
        yield from self._reworded()
        yield from self._negative()
        for asked, right, wrong in [*self._statements(), *self._lists()]:
            yield from self._with_several_right(asked, right, wrong)
        for item, is_right in zip(self.random.sample(self.items, len(self.items)), (True, False), strict=False):
            assert item.key is not None
            options = list(item.question.options)
            key = options[item.key]
            if is_right:
                options.remove(key)
            elif self.random.random() < 0.3:  # mostly all stay, since their states are then already known
                options.remove(self.random.choice([option for option in options if option != key]))
            ending = self.random.choice(["None of these", "None of the above"])
            question = Question(item.question.text, (*options, ending))
            yield "none of these", question, len(options) if is_right else options.index(key)

    def _reworded(self) -> Iterator[tuple[str, Question, int]]:
        for fact in self.facts[:1]:
            is_true, opening = self.random.random() < 0.5, self.random.choice(["True or false: ", ""])
            yield "true or false", Question(opening + fact.statement(is_true), ("True", "False")), int(not is_true)
        for fact in self.facts[1:2]:
            assert fact.item.key is not None
            yield "fill in the blank", Question(fact.wording.statement, fact.item.question.options), fact.item.key
        for wording, fact in [(each.wording.yes_or_no, each) for each in self.facts if each.wording.yes_or_no][-1:]:
            is_true = self.random.random() < 0.5
            asked = Question(fill(wording, fact.right if is_true else fact.wrong), ("Yes", "No"))
            yield "yes or no", asked, int(not is_true)

    def _negative(self) -> Iterator[tuple[str, Question, int]]:
        nouns = sorted({word.text.lower() for word in self.analysis.words if word.part_of_speech == "NOUN"})
        if len(self.facts) > 2:
            options = [fact.statement(index > 0) for index, fact in enumerate(self.facts)]
            yield "NOT", Question(self.random.choice(WHICH_IS_FALSE), tuple(options)), 0
        elif self.absent and len(nouns) > 2 and self.random.random() < 0.2:
            options = [self.random.choice(self.absent), *self.random.sample(nouns, 3)]
            yield "NOT", Question("Which of these is NOT mentioned in the story?", tuple(options)), 0

    def _statements(self) -> Iterator[tuple[str, list[str], list[str]]]:
        """A question, with right and wrong options that go in pairs."""
        if len(self.facts) > 2:
            right, wrong = ([fact.statement(is_true) for fact in self.facts[:3]] for is_true in (True, False))
            yield self.random.choice(WHICH_IS_TRUE), right, wrong

    def _lists(self) -> Iterator[tuple[str, list[str], list[str]]]:
        """The same, from a sentence that lists three things: "Mo bought _____." with "pears", "figs" and "jam"."""
        words = self.analysis.words
        for first, word in enumerate(words):
            members = [first]
            for index in range(first + 1, min(first + 15, len(words))):
                if words[index].relation == "conj" and words[index].head in members:
                    members.append(index)
            are_nouns = all(words[index].part_of_speech == "NOUN" for index in members)
            if len(members) == 3 and are_nouns and word.relation in ("dobj", "pobj") and len(self.absent) > 2:
                start = min(each.start for each in words[: first + 1] if each is word or first in each.ancestors)
                sentence = next(each for each in self.analysis.sentences if each.end > start)
                right = [self._with_compound(index) for index in members]
                if len(set(right)) == 3:
                    yield f"{self.story[sentence.start : start]}{BLANK}.", right, self.random.sample(self.absent, 3)
                    return

    def _with_compound(self, index: int) -> str:
        before, word = self.analysis.words[index - 1], self.analysis.words[index]
        return self.story[before.start if before.relation == "compound" else word.start : word.end]

    def _with_several_right(
        self, asked: str, right: list[str], wrong: list[str]
    ) -> Iterator[tuple[str, Question, int]]:
        """The option that names others is the key half of the time."""
        single = self.random.randrange(3)
        pair = sorted(self.random.sample(range(3), 2))
        both = f"Both {ascii_uppercase[pair[0]]} and {ascii_uppercase[pair[1]]}"
        for kind, ending, named in (("all of the above", "All of the above", [0, 1, 2]), ("both A and C", both, pair)):
            true = named if self.random.random() < 0.5 else [single]
            options = [(right if index in true else wrong)[index] for index in range(3)]
            yield kind, Question(asked, (*options, ending)), 3 if len(true) > 1 else single
