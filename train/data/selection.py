"""All that a run trains on: its data sets, sampled, and the questions made from them."""

import random
from collections.abc import Iterable

from fsr.language.options import read_options
from fsr.types import Item
from train.data.annotations import AnnotationCache
from train.data.datasets import Corpus, sample_open
from train.data.made_choices import make_choices
from train.data.made_open import make_unanswerable
from train.recipe import ReaderRecipe


def choose_items(corpus: Corpus, recipe: ReaderRecipe) -> tuple[list[Item], list[Item]]:
    """The corpus's own questions, and the rule-made ones. Neither depends on the seed, so cached states serve all."""
    choices = [item for item in corpus.train if item.question.options]
    opens = [item for item in corpus.train if not item.question.options]
    if recipe.choice_limit is not None:
        stories = sorted({item.story for item in choices})
        place = {story: index for index, story in enumerate(random.Random(0).sample(stories, len(stories)))}
        choices = sorted(choices, key=lambda item: place[item.story])[: recipe.choice_limit]
    if recipe.open_limit is not None:
        opens = sample_open(opens, recipe.open_limit, random.Random(0))
    if not recipe.made_questions:
        return choices + opens, []
    analyses = AnnotationCache()
    analyses.fill(texts_of(choices + opens))
    made = make_choices(choices, analyses, random.Random(0)) + make_unanswerable(opens, analyses, random.Random(0))
    return choices + opens, made


def texts_of(items: Iterable[Item]) -> list[str]:
    return [
        text for item in items for text in (item.story, item.question.text, *read_options(item.question.options).plain)
    ]
