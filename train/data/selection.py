"""All that a run trains on: its data sets, sampled, and the questions made from them."""

import random
from collections.abc import Iterable, Sequence
from itertools import compress

from fsr.language.options import read_options
from fsr.types import Item
from train.data.annotations import AnnotationCache
from train.data.answers import locate_answer
from train.data.datasets import Corpus, sample_open
from train.data.made_choices import make_choices
from train.data.made_open import make_unanswerable
from train.recipe import ReaderRecipe

# Unanswerable questions are made from at most this many of a set's open ones.
MOST_ORIGINALS = 1_500


def choose_items(corpus: Corpus, recipe: ReaderRecipe) -> tuple[list[Item], list[Item]]:
    """The corpus's own questions, and the rule-made ones. Neither depends on the seed, so cached states serve all."""
    choices = [item for item in corpus.train if item.question.options]
    opens = [item for item in corpus.train if not item.question.options]
    if recipe.choice_limit is not None:
        stories = sorted({item.story for item in choices})
        place = {story: index for index, story in enumerate(random.Random(0).sample(stories, len(stories)))}
        choices = sorted(choices, key=lambda item: place[item.story])[: recipe.choice_limit]
    if recipe.reworded_limit is not None:
        opens = _limit_reworded(opens, recipe.reworded_limit)
    if recipe.open_limit is not None:
        opens = sample_open(opens, recipe.open_limit, random.Random(0))
    if not recipe.made_questions:
        return choices + opens, []
    analyses = AnnotationCache()
    analyses.fill(texts_of(choices + opens))
    originals = sample_open(opens, MOST_ORIGINALS, random.Random(0))
    made = make_choices(choices, analyses, random.Random(0)) + make_unanswerable(originals, analyses, random.Random(0))
    return choices + opens, made


def _limit_reworded(items: Sequence[Item], limit: int) -> list[Item]:
    """All that have a span or no answer, and a sample of the others."""
    is_reworded = [bool(item.answers) and locate_answer(item)[1] < 1 for item in items]
    reworded = list(compress(items, is_reworded))
    kept = [item for item, dropped in zip(items, is_reworded, strict=True) if not dropped]
    return kept + random.Random(0).sample(reworded, min(limit, len(reworded)))


def texts_of(items: Iterable[Item]) -> list[str]:
    return [
        text for item in items for text in (item.story, item.question.text, *read_options(item.question.options).plain)
    ]
