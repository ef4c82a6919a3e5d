"""Tell which kind a question is of, and answer it in that kind's way."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fsr.answering.choices import as_choice, as_several
from fsr.answering.open_answer import answer_open
from fsr.answering.ordering import order_events, weigh_orders
from fsr.answering.passages import merge
from fsr.answering.pointing import answer_place, answer_sentence, answer_word
from fsr.answering.reading import Conclusion, Reading
from fsr.answering.scope import Layout
from fsr.answering.selection import answer_selection, answer_statements
from fsr.answering.single_choice import answer_choice
from fsr.answering.timeline import ask_where, find_timeline
from fsr.explain.evidence import share_evidence
from fsr.language.options import read_options
from fsr.layout import Part
from fsr.model.networks import Branch
from fsr.types import Question
from fsr.wording.answers import unit_to_find
from fsr.wording.choosing import Statements, asks_for_order, count_to_select, read_statements

LONGEST_PLACE = 40  # characters in an option that only names a place, such as "In the second paragraph"


def answer_by_kind(
    reading: Reading, layout: Layout, question: Question, without: Sequence[Branch], *, guess: bool
) -> Conclusion:
    text, options, unit = question.text, question.options, unit_to_find(question.text)
    if reading.points_at_spans and (places := _find_places(layout, question, unit)):
        return answer_place(reading, question, places)
    if not options:
        if unit == "word" and reading.decoder:
            return answer_word(reading, question)
        return answer_sentence(reading, question) if unit == "sentence" else answer_open(reading, question, without)
    if statements := read_statements(question):
        answer = _answer_ordering if statements.are_ordered else answer_statements
        return answer(reading, question, statements)
    if (count := count_to_select(text, options)) is not None:
        return answer_selection(reading, question, count)
    if asks_for_order(text, options):
        return _answer_ordering(reading, question, None)
    return answer_choice(reading, question, without, guess=guess)


def _find_places(layout: Layout, question: Question, unit: str | None) -> list[Part]:
    """The part that each option names, if all do. An open question may ask for any paragraph."""
    names_paragraph = unit not in (None, "word", "sentence")
    if not question.options:
        parts = layout.parts("paragraph") if names_paragraph else []
        return [Part(f"{str(unit).capitalize()} {part.name}", part.span) for part in parts]
    places = []
    for option in question.options:
        is_bare = names_paragraph and re.fullmatch(r"\W*(?:the )?\w+\W*", option, re.IGNORECASE)
        texts = (f"paragraph {option}", f"{option.rstrip('.')} paragraph") if is_bare else (option[:LONGEST_PLACE],)
        references = next(filter(None, map(layout.references, texts)), [])
        if not references or len(option) > LONGEST_PLACE or not (span := layout.locate(references)):
            return []
        places.append(Part(option, span))
    return places


def _answer_ordering(reading: Reading, question: Question, statements: Statements | None) -> Conclusion:
    """Put the options in order, or with `statements` choose the option that has those in order."""
    events = question if statements is None else Question(statements.stem or "What is the order?", statements.texts)
    passages, found = reading.scan_for_each(events)
    options = read_options(events.options)
    timeline = ask_where(reading, find_timeline(reading.story, found), options.plain)
    rows = [row or 0 for row in options.meanings]
    if statements is None:
        order, confidence = order_events(timeline)
        choices = sorted(range(len(rows)), key=lambda place: order.index(rows[place]))
        located = [float(timeline.probabilities[1 + row].max()) for row in rows]
        result = as_several(question, "ordering", choices, located, confidence)
    else:
        orders = [tuple(rows[place] for place in named) for named in statements.named]
        result = as_choice(question, weigh_orders(timeline, orders).tolist())
        choices = list(statements.named[result.choices[0]])
    evidence = share_evidence(timeline.sentence_of(1 + rows[place]) for place in choices)
    return Conclusion(replace(result, evidence=evidence, read=merge(passages)))
