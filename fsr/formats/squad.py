"""SQuAD 1.1 and 2.0: articles of paragraphs, each with its questions."""

from typing import Any

from fsr.errors import InputError
from fsr.types import Item, Question


def is_squad(content: Any) -> bool:
    articles = content.get("data") if isinstance(content, dict) else None
    return isinstance(articles, list) and any(isinstance(each, dict) and "paragraphs" in each for each in articles)


def read_squad(content: Any) -> list[Item]:
    try:
        return [
            _read_question(asked, paragraph["context"], article.get("title"))
            for article in content["data"]
            for paragraph in article["paragraphs"]
            for asked in paragraph["qas"]
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"It looks like SQuAD, but a field is missing or of the wrong type: {error}.") from error


def _read_question(asked: dict[str, Any], story: str, title: str | None) -> Item:
    answers = [] if asked.get("is_impossible") else asked.get("answers")
    return Item(
        story,
        Question(asked["question"]),
        id=asked.get("id"),
        answers=None if answers is None else tuple(answer["text"] for answer in answers),
        answer_start=answers[0].get("answer_start") if answers else None,
        source=title,
    )
