"""Questions as worksheets ask them, whose answer is no span: feelings, word meanings, main ideas, titles and the like.

They are model-labelled, and are about training stories of MCTest, SQuAD and FairytaleQA. A row names its story by the
id of one of that set's own questions. Those of the kind "untouched" have no answer.
"""

import csv
from collections.abc import Sequence
from pathlib import Path

from fsr.types import Item, Question

GIST_KINDS = ("main idea", "title", "lesson")
LONGEST_STORY = 2_200  # characters; a longer one may not fit in a window


def school_questions(items: Sequence[Item]) -> list[Item]:
    """Those about the stories of `items`."""
    by_id = {item.id: item for item in items}
    with Path(__file__).with_name("school_questions.csv").open(encoding="utf-8", newline="") as file:
        return [
            Item(
                about.story,
                Question(row["question"]),
                answers=(row["answer"],) if row["answer"] else (),
                kind=row["kind"],
                source=about.source,
            )
            for row in csv.DictReader(file)
            if (about := by_id.get(row["story"]))
        ]


def implicit_questions(items: Sequence[Item], limit: int) -> list[Item]:
    """FairytaleQA's questions whose answer has to be inferred. A story's questions stay together."""
    implicit = [item for item in items if item.kind == "implicit" and item.answers and len(item.story) < LONGEST_STORY]
    return sorted(implicit, key=lambda item: item.story)[:limit]
