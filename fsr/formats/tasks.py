"""The reader learns a question's task only from its text, so a task that a file states elsewhere is added to it."""

from dataclasses import replace

from fsr.types import Item
from fsr.wording.choosing import asks_for_order, asks_for_sorting, count_to_select, read_statements

SELECT_ALL, PUT_IN_ORDER = "Select all that apply.", "Put these in order."


def is_ordering(item: Item) -> bool:
    question = item.question
    is_asked = len(question.options) > 1 and asks_for_order(question.text, question.options)
    return (is_asked or asks_for_sorting(question.text, question.options)) and read_statements(question) is None


def is_selection(item: Item) -> bool:
    return len(item.question.options) > 1 and count_to_select(item.question.text, item.question.options) is not None


def with_task(item: Item, task: str) -> Item:
    """Add an instruction to the question's text, if that makes a selection or an ordering of a plain choice."""
    if is_ordering(item) or is_selection(item):
        return item
    text = f"{item.question.text} ({task})" if item.question.text else task
    tasked = replace(item, question=replace(item.question, text=text))
    return tasked if is_ordering(tasked) or is_selection(tasked) else item


def without_added_task(text: str) -> str:
    """A question's text as it was before a key added to it."""
    return text.removesuffix(f" ({SELECT_ALL})").removesuffix(f" ({PUT_IN_ORDER})")
