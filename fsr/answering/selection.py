"""Questions that are answered by judging each option or statement on its own: select two, select all, I/II/III."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.answering.choices import as_choice, as_several
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import merge
from fsr.answering.reading import Conclusion, Reading
from fsr.answering.timeline import find_timeline
from fsr.explain.evidence import share_evidence
from fsr.language.options import read_options
from fsr.language.questions import is_negative
from fsr.types import Question, Result, Span
from fsr.wording.choosing import ALL_THAT_APPLY, Statements

# How the truth head's log odds are added to the decoder's. It learned from questions with one right option, so it
# doubts a second one.
TRUTH_WEIGHT, TRUTH_OFFSET = 0.45, 0.9
_NEGATION = re.compile(r"\s?\b(?:not|except)\b|n['\u2019]t\b", re.IGNORECASE)
_FALSE = re.compile(r"\b(?:false|untrue|incorrect)\b", re.IGNORECASE)


class Judgement(NamedTuple):
    """Each field has one entry for each option as it was given."""

    odds: Tensor  # the log odds that it is right
    supports: list[tuple[Span, ...]]
    sentences: list[Span]  # the one that bears on it most
    read: tuple[Span, ...]
    best: PassageScores

    def explain(self, result: Result, chosen: Sequence[int]) -> Result:
        """With the support and the evidence of the chosen ones."""
        sentences = sorted((self.sentences[each] for each in chosen), key=lambda each: each.start)
        return replace(
            result,
            support=merge(span for each in chosen for span in self.supports[each]),
            evidence=share_evidence(sentences),
            read=self.read,
        )


def judge_options(reading: Reading, question: Question, only: Sequence[int] | None = None) -> Judgement:
    """The decoder judges every option, or `only` some. A question with NOT is judged without it, and turned round."""
    is_turned = is_negative(question.text) or bool(re.search(r"\bNOT\b", question.text))
    text = _FALSE.sub("true", _NEGATION.sub("", question.text)) if is_turned else question.text
    options = read_options(question.options)
    passages, found = reading.scan_for_each(Question(text, question.options))
    odds, places = torch.stack([each.option_odds for each in found]).max(dim=0)
    if decoder := reading.decoder:
        wanted = set(options.meanings if only is None else (options.meanings[each] for each in only))
        for row, option in enumerate(options.plain):
            if row in wanted:
                story = reading.passages.text(reading.passage_for(text, option))
                judged = decoder.prompted.judge(decoder.encode, story, text, option)
                odds[row] = judged + TRUTH_WEIGHT * odds[row] + TRUTH_OFFSET
    odds, timeline = -odds if is_turned else odds, find_timeline(reading.story, found)
    rows = [row or 0 for row in options.meanings]
    sentences = [timeline.sentence_of(1 + row) for row in rows]
    supports = [() if is_turned else found[int(places[row])].supports[row] or () for row in rows]
    return Judgement(
        torch.stack([-odds.max() if row is None else odds[row] for row in options.meanings]),
        [
            tuple(each for each in own if at.start <= each.start < at.end)
            for own, at in zip(supports, sentences, strict=True)
        ],
        sentences,
        merge(passages),
        found[int(places.mode().values)],
    )


def answer_selection(reading: Reading, question: Question, count: int) -> Conclusion:
    """The likeliest set of `count` options, or of any number. An option's probability is that of being in the set."""
    judged, places = judge_options(reading, question), range(len(question.options))
    by_text = sorted(places, key=question.options.__getitem__)  # so that their order cannot even break a tie
    sizes = range(1, len(places) + 1) if count == ALL_THAT_APPLY else [count]
    sets = [chosen for size in sizes for chosen in combinations(by_text, size)]
    members, probabilities = _weigh_sets(judged.odds, sets)
    chosen = sorted(sets[int(probabilities.argmax())])
    result = as_several(question, "selection", chosen, (probabilities @ members).tolist(), float(probabilities.max()))
    return Conclusion(judged.explain(result, chosen), judged.best)


def answer_statements(reading: Reading, question: Question, statements: Statements) -> Conclusion:
    """The option that names just the true ones."""
    judged = judge_options(reading, Question(statements.stem or "Which is true?", statements.texts))
    result = as_choice(question, _weigh_sets(judged.odds, statements.named)[1].tolist())
    return Conclusion(judged.explain(result, statements.named[result.choices[0]]), judged.best)


def _weigh_sets(odds: Tensor, sets: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Which options each set holds, and the probability that it holds all the right ones and no other."""
    members = torch.tensor([[place in each for place in range(len(odds))] for each in sets], dtype=torch.double)
    return members, (members @ odds).softmax(dim=0)
