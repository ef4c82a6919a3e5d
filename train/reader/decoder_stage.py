"""A run's last stage, for a network with a decoder: teach it to write, and fit how far it is trusted."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from tqdm import tqdm

from fsr.answering.passage_scores import SpanLook
from fsr.answering.second_look import DecodedSpans, decode, look_at_options, needs_look, weigh_look
from fsr.answering.written import is_worth_writing, writing_features
from fsr.language.answer_match import match_answer
from fsr.model.calibration import FITTED_UNANSWERABLE
from fsr.model.decoder_calibration import INFERRED, QUOTED, WHOLE, wording_bags
from fsr.model.networks import Network
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.nn.padding import NONE
from fsr.types import Item
from fsr.worksheets.marking import RIGHT_ENOUGH
from train.data.answers import find_key
from train.data.datasets import assign_folds
from train.data.school import GIST_KINDS, implicit_questions, school_questions
from train.progress import Progress
from train.reader import decoder_calibration as fits
from train.reader.calibration import reweigh
from train.reader.passages import Passage
from train.reader.predictions import ScoredExample
from train.reader.trainer import ReaderTrainer
from train.reader.writer import train_writer

HELD_OUT_PARTS = 8  # the writer's questions are split into so many parts by source, and one is held out
LOOKED_BELOW = 0.8  # the confidence under which a held-out question with options gets a second look
OPEN_OF_A_KIND = 700
SCHOOL_REPEATS = 3  # how often a school question counts when the wording is fitted


class Looked(NamedTuple):
    prediction: ScoredExample
    passage: Passage
    decoded: DecodedSpans
    wording: torch.Tensor


class DecoderStage:
    """Changes `network.decoder` in place. `items` are all that the network trained on, or could have."""

    def __init__(self, network: Network, trainer: ReaderTrainer, items: Sequence[Item]) -> None:
        assert network.decoder is not None
        assert trainer.batcher.states is not None
        self._network, self._trainer, self._items = network, trainer, items
        self._decoder, self._states = network.decoder, trainer.batcher.states
        self._calibration = deepcopy(network.calibration).cpu().double()
        self._fit = deepcopy(network.decoder.calibration).cpu().double()
        self._school = school_questions(items)
        lessons = [item for item in self._school if item.answers]
        lessons += implicit_questions(items, trainer.recipe.implicit_limit)
        sources = [item.origin for item in lessons]
        folds = assign_folds(sources, HELD_OUT_PARTS) if len(set(sources)) >= HELD_OUT_PARTS else [1] * len(sources)
        self._lessons = [item for item, fold in zip(lessons, folds, strict=True) if fold]
        self._taught = {item.origin for item in self._lessons}

    def teach(self, progress: Progress) -> None:
        trainer = self._trainer
        if self._lessons:
            encoder, schedule = self._network.config.encoder, trainer.recipe.writer
            train_writer(self._decoder, encoder, self._lessons, self._states, schedule, trainer.accelerator, progress)

    def calibrate(self, held_out: Sequence[ScoredExample], made: Sequence[ScoredExample]) -> None:
        """From cross-validation's answers to the data's own questions and to rule-made ones, and from the final
        network's answers to school questions, on which it did not train.
        """
        untaught = [item for item in self._school if not item.answers or item.origin not in self._taught]
        examples = self._trainer.batcher.prepare(untaught, self._trainer.accelerator) if untaught else []
        opens = [
            *self._sample_open([*held_out, *made]),
            *(self._trainer.predict(self._network, examples) if examples else []),
        ]
        self._fit_wording({each.example.item.question.text for each in opens})
        self._fit_options([each for each in held_out if each.example.key != NONE and each.example.option_count > 2])
        self._fit_open(opens)
        self._decoder.calibration.load_state_dict(self._fit.state_dict())

    def _sample_open(self, held_out: Sequence[ScoredExample]) -> list[ScoredExample]:
        """Equally many of each data set and verdict at most, and first those that the writer has not seen."""
        groups = defaultdict(list)
        for each in random.Random(0).sample(held_out, len(held_out)):
            if not each.example.option_count and each.scores.spans:
                item = each.example.item
                groups[item.kind is None, bool(item.answers), bool(find_key(item))].append(each)
        return [
            each
            for group in groups.values()
            for each in sorted(group, key=lambda each: each.example.item.origin in self._taught)[:OPEN_OF_A_KIND]
        ]

    def _fit_wording(self, kept_out: set[str]) -> None:
        rows = [
            (item.question.text, INFERRED if item.kind == "implicit" else QUOTED)
            for item in self._items
            if item.kind == "implicit" or find_key(item)
        ]
        school = [item for item in self._school if item.answers and item.origin in self._taught]
        rows = [row for row in rows if row[0] not in kept_out]
        rows += [
            (item.question.text, WHOLE if item.kind in GIST_KINDS else INFERRED) for item in school
        ] * SCHOOL_REPEATS
        if rows:
            fits.fit_wording(self._fit, *zip(*rows, strict=True))

    def _fit_options(self, predictions: Sequence[ScoredExample]) -> None:
        heads, looks, keys = [], [], []
        unsure = [each for each in predictions if each.result(self._calibration).confidence < LOOKED_BELOW]
        for each in _with_bar(unsure, "Looking at options"):
            story, question, plain = _passage(each).text, each.example.item.question.text, each.example.options.plain
            heads.append((self._calibration.sharpness * each.scores.options).log_softmax(dim=0))
            both = [
                look_at_options(self._decoder, story, question, plain, is_reversed) for is_reversed in (False, True)
            ]
            looks.append(torch.stack(both).mean(dim=0))
            keys.append(each.example.key)
        fits.fit_options(self._fit, heads, looks, keys)

    def _fit_open(self, predictions: Sequence[ScoredExample]) -> None:
        if not predictions:
            return
        fit, texts = self._fit, [each.example.item.question.text for each in predictions]
        weights = reweigh(torch.tensor([not each.example.item.answers for each in predictions]), FITTED_UNANSWERABLE)
        wordings = fit.weigh_wording(wording_bags(texts))
        places = [at for at, each in enumerate(predictions) if needs_look(each.scores, self._calibration, wordings[at])]
        looked = [self._look(predictions[at], wordings[at]) for at in _with_bar(places, "Looking at spans")]
        answerable = [each for each in looked if each.prediction.example.item.answers]
        if not answerable:
            return
        f1s = [
            torch.tensor([each.prediction.f1_of(span) for span, _ in each.prediction.scores.spans])
            for each in answerable
        ]
        fits.fit_spans(fit, [each.decoded.scores(each.prediction.scores) for each in answerable], f1s)
        features = torch.stack([self._weigh(each).features for each in looked])
        fits.fit_verdict(fit, features, torch.tensor([_verdict(each.prediction) for each in looked]), weights[places])
        looks = list(map(self._weigh, answerable))
        best = [
            each.prediction.f1_of(look.candidates[0].span) >= RIGHT_ENOUGH
            for each, look in zip(answerable, looks, strict=True)
        ]
        fits.fit_logistic(fit.weigh_span, fit.span, [look.features for look in looks], best)
        self._fit_written([each for each in answerable if each.prediction.example.item.origin not in self._taught])

    def _fit_written(self, looked: Sequence[Looked]) -> None:
        fit, features, is_right, is_as_good = self._fit, [], [], []
        wanted = [each for each in looked if is_worth_writing(self._weigh(each)) or each.wording.argmax() == WHOLE]
        for each in _with_bar(wanted, "Writing"):
            item, look = each.prediction.example.item, self._weigh(each)
            written = self._decoder.write(self._states.read, each.passage.text, item.question.text)
            f1 = match_answer(written.text, item.answers or ())[1]
            features.append(writing_features(item.story, each.passage.span, look, written))
            is_right.append(f1 >= RIGHT_ENOUGH)
            is_as_good.append(f1 >= each.prediction.f1_of(look.candidates[0].span))
        fits.fit_logistic(fit.weigh_written, fit.written, features, is_right)
        fits.fit_logistic(fit.weigh_preference, fit.preference, features, is_as_good)

    def _look(self, prediction: ScoredExample, wording: torch.Tensor) -> Looked:
        passage, spans = _passage(prediction), [span for span, _ in prediction.scores.spans]
        states = self._states.read(passage.pack(self._network.packer)[0])
        return Looked(prediction, passage, decode(self._decoder, states, prediction.example.item.story, spans), wording)

    def _weigh(self, looked: Looked) -> SpanLook:
        return weigh_look(looked.prediction.scores, looked.decoded, looked.wording, self._calibration, self._fit)


def _with_bar[Value](values: Sequence[Value], label: str) -> Iterable[Value]:
    return tqdm(values, label, unit="question", delay=2)


def _passage(prediction: ScoredExample) -> Passage:
    """The one that counts most."""
    pairs = zip(prediction.example.ranked, prediction.found, strict=True)
    return next(passage for passage, scores in pairs if scores is prediction.scores)


def _verdict(prediction: ScoredExample) -> int:
    """An answer that no span comes close to counts as implied."""
    return (
        ABSENT if not prediction.example.item.answers else STATED if prediction.example.verdict == STATED else IMPLIED
    )
