"""Results as a terminal shows them."""

import argparse
import logging
import re
import sys
from typing import NoReturn

from fsr.types import Analysis, FramePath, Result
from fsr.worksheets.answer_sheet import AnsweredItem


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see `{self.prog} --help`)\n")


def fail(error: Exception) -> int:
    """Print the one line that names the cause, and give the exit status for it."""
    print(f"error: {one_line(str(error))}", file=sys.stderr)
    return 2


def one_line(text: str) -> str:
    """Text without line breaks, or control characters that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def format_answer(answered: AnsweredItem) -> str:
    item, result = answered.item, answered.result
    assert result is not None
    lines = [one_line(f"{item.number}. {result.question}" if item.number else result.question)]
    marks = {choice: place if result.kind == "ordering" else ">" for place, choice in enumerate(result.choices, 1)}
    for index, option in enumerate(result.options):
        mark = marks.get(index, " ")
        lines.append(f"{mark} {item.letter(index)}. {option.probability:6.1%}  {one_line(option.text)}")
    if result.answer is not None and result.kind != "choice" and result.status != "unsupported":
        letters = ", ".join(map(item.letter, result.choices))
        lines.append(f"> {result.confidence:6.1%}  {letters or one_line(result.answer)}")
    if result.tied:
        lines.append(f"A tie between {' and '.join(map(item.letter, result.tied))}.")
    elif result.remark:
        lines.append(result.remark)
    if result.support and result.span is None:
        lines.append(f"Support: {' … '.join(one_line(item.story[span.start : span.end]) for span in result.support)}")
    lines += [_format_link(item.story, result, link) for link in result.frame_paths]
    lines += [f"Evidence: {one_line(item.story[found.start : found.end])}" for found in result.evidence]
    if (share := result.share_read(item.story)) < 1:
        lines.append(f"Read the most promising {share:.0%} of the story. Add --read-all to read all of it.")
    if (marked := answered.mark) and not marked.agrees:
        lines.append(one_line(f"Differs from the key: {item.key_text}"))
    lines += [f"Check: {flag.message}" for flag in answered.flags or ()]
    return "\n".join(lines)


def _format_link(story: str, result: Result, link: FramePath) -> str:
    roles = "; ".join(f"{role.name}: {story[role.start : role.end]}" for role in link.roles)
    predicates = f"{result.source_text(link)} ~ {story[link.story.start : link.story.end]}"
    return one_line(f"Link: {predicates} ({link.frames[-1]}); {roles}")


def format_analysis(text: str, analysis: Analysis) -> str:
    names = [one_line(word.text) for word in analysis.words]
    width = max(map(len, ["Word", *names]))
    lines = [f"{'Word':{width}}  {'Relation':10} Ancestors"]
    for name, word in zip(names, analysis.words, strict=True):
        lines.append(
            f"{name:{width}}  {word.relation:10} {' < '.join(names[index] for index in word.ancestors)}".rstrip()
        )
    lines += ["", "Frames" if analysis.frames else "No frames"]
    for frame in analysis.frames:
        readings = " or ".join([frame.name, *frame.alternatives]) + (" (inferred)" if frame.inferred else "")
        lines.append(f"{one_line(' '.join(text[word.start : word.end] for word in frame.target))}: {readings}")
        lines += [f"    {role.name}: {one_line(text[role.start : role.end])}" for role in frame.roles]
    return "\n".join(lines)


def show_progress_messages() -> None:
    """Send the package's messages to standard error, which leaves standard output to results."""
    for name in ("fsr", "train"):
        logger = logging.getLogger(name)
        logger.setLevel(logging.INFO)
        logger.handlers = [logging.StreamHandler()]
