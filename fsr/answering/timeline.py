"""Where a story tells of an event, and so when it happens."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.answering.passage_scores import PassageScores
from fsr.answering.reading import Reading
from fsr.explain.support import CONTENT
from fsr.language.chronology import Timing, find_year, time_words
from fsr.language.tree import words_in
from fsr.nn.pieces import STORY
from fsr.types import Analysis, Question, Span, Word

# A sentence scores the likeness of its states to an event's, plus this times its share of the event's words.
WORDING_WEIGHT = 0.5
VERB_WEIGHT = 2.0  # among those words, since a pronoun can stand in for any of the others
TEMPERATURE = 0.05
UNTOLD = 0.42  # an event whose best sentence scores this is as likely as not to be in the story
FOUND = 0.97  # under this probability for its best sentence, an event is asked for in a question of its own
FIRST_LOOK = 0.2  # the weight that the log probabilities from before that question then keep
AS_TOLD = 0.97  # the probability that two sentences' events happen in the order told, where nothing says otherwise
AS_MARKED = 0.85  # the same for an order that a tense, a year or the place within a sentence gives
_WHERE_TOLD = "Which words tell that {event}?"

TimedWords = Sequence[tuple[Word, Timing]]


class Timeline(NamedTuple):
    """The events are the question, and then each option. Tensors are (events, sentences), unless it says otherwise."""

    sentences: list[Span]
    probabilities: Tensor  # that the event is told in that sentence, if it is told at all
    places: Tensor  # of the event in time, within that sentence
    is_flashback: Tensor
    years: Tensor  # (sentences,): the last one that was named, or 0
    told: Tensor  # (events,): the probability that it is told

    def precedence(self) -> Tensor:
        """(events, events): the probability that the first happens before the second."""
        places = torch.arange(len(self.sentences))
        told, dated = (places - places[:, None]).sign(), (self.years - self.years[:, None]).sign()
        is_redated = dated * told < 0
        lead = torch.where(is_redated, (AS_MARKED - 0.5) * dated, (AS_TOLD - 0.5) * told).double()
        recalled = (AS_MARKED - 0.5) * told.abs().double()
        past, present = self.probabilities * self.is_flashback, self.probabilities * ~self.is_flashback
        across = past @ torch.where(dated != 0, lead, recalled.maximum(lead)) @ present.T
        together = self.probabilities[:, None] * self.probabilities * (self.places - self.places[:, None]).sign()
        alike = past @ lead @ past.T + present @ lead @ present.T
        return 0.5 + alike + across - across.T + (AS_MARKED - 0.5) * together.sum(dim=-1)

    def sentence_of(self, event: int) -> Span:
        return self.sentences[int(self.probabilities[event].argmax())]


def find_timeline(story: str, found: Sequence[PassageScores]) -> Timeline:
    """`found` are a question's scores in the passages that were read. Where they overlap, a sentence counts once."""
    seen: dict[Span, tuple[TimedWords, Tensor, int]] = {}
    for passage in found:
        assert passage.likeness is not None
        analysis = passage.analyses[STORY]
        timed = list(zip(analysis.words, time_words(story, analysis), strict=True))
        for sentence, alike in zip(analysis.sentences, passage.likeness.T, strict=True):
            own = [timed[index] for index in words_in(analysis, sentence)]
            seen[sentence] = own, alike, find_year([word for word, _ in own], analysis) or 0
    sentences = sorted(seen, key=lambda span: span.start)
    told, likeness, named = zip(*(seen[each] for each in sentences), strict=True)
    matches = torch.tensor([_match(event, told) for event in found[0].analyses[STORY + 1 :]], dtype=torch.double)
    shares, places, recalled = matches.unbind(dim=-1)
    scores = torch.stack(likeness, dim=1) + WORDING_WEIGHT * shares
    years: list[int] = list(accumulate(named, lambda last, year: year or last))
    is_told = ((scores.amax(dim=1) - UNTOLD) / TEMPERATURE).sigmoid()
    probabilities = (scores / TEMPERATURE).softmax(dim=1)
    return Timeline(sentences, probabilities, places, recalled > 0.5, torch.tensor(years), is_told)


def ask_where(reading: Reading, timeline: Timeline, options: Sequence[str]) -> Timeline:
    """Find the doubtful options again with the span head, which follows paraphrases and pronouns."""
    logits = timeline.probabilities.clamp(min=1e-12).log()
    for row, option in enumerate(options, start=1):
        if reading.points_at_spans and timeline.probabilities[row].max() < FOUND:
            question = Question(_WHERE_TOLD.format(event=option.rstrip(".")))
            [found] = next(reading.scan(question, reading.rank(question))).scores
            weights = dict(zip(found.analyses[STORY].sentences, found.sentence_weights[0].tolist(), strict=True))
            pointed = torch.tensor([weights.get(each, 0.0) for each in timeline.sentences])
            logits[row] = FIRST_LOOK * logits[row] + pointed.clamp(min=1e-9).log()
    return timeline._replace(probabilities=logits.softmax(dim=1))


def _match(event: Analysis, sentences: Sequence[TimedWords]) -> list[tuple[float, float, float]]:
    """For each sentence: the share of the event's words that it has, their mean place in time, and how far they are
    in a flashback. Rare words weigh more. With none of those words, all of the sentence stands for the event.
    """
    content = (word for word in event.words if word.part_of_speech in CONTENT)
    wanted = {word.lemma: VERB_WEIGHT if word.part_of_speech == "VERB" else 1.0 for word in content}
    shared = [{word.lemma: place for place, (word, _) in enumerate(own) if word.lemma in wanted} for own in sentences]
    counts = Counter(lemma for own in shared for lemma in own)
    weights = {lemma: weight * max(1, counts[lemma]) ** -0.5 for lemma, weight in wanted.items()}
    found = []
    for words, own in zip(sentences, shared, strict=True):
        votes = {place: weights[lemma] for lemma, place in own.items()}
        share = sum(votes.values()) / max(1.0, sum(weights.values()))
        votes = votes or dict.fromkeys(range(len(words)), 1.0)
        total = sum(votes.values()) or 1.0
        when = sum(vote * (place / len(words) + words[place][1].shift) for place, vote in votes.items())
        recalled = sum(vote * words[place][1].is_flashback for place, vote in votes.items())
        found.append((share, when / total, recalled / total))
    return found
