"""The `fsr` command. Each subcommand checks its input before it imports or loads anything heavy."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from itertools import groupby
from pathlib import Path
from typing import Any, NoReturn

import fsr
from fsr import limits, terminal
from fsr.errors import FSRError, InputError
from fsr.formats import read_items
from fsr.formats.text import read_text
from fsr.paths import write_atomically
from fsr.scoring import Accuracy
from fsr.types import Question


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see `{self.prog} --help`)\n")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    terminal.show_progress_messages()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a story may hold characters that the terminal's encoding lacks
    try:
        return int(arguments.run(arguments))
    except FSRError as error:
        return terminal.fail(error)
    except BrokenPipeError:  # piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    model = OneLineParser(add_help=False)
    model.add_argument("--model", help="large, base, a checkpoint's folder or a Hub id (default: FSR_MODEL, or large)")
    printing = OneLineParser(add_help=False, parents=[model])
    printing.add_argument("--json", action="store_true", help="print JSON, one object a line")
    parser = OneLineParser(prog="fsr", description="Answer questions about a story, and show why.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", parents=[model], help="serve the page and its API")
    serve.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", type=int, help="default: the first free one from 7860")
    serve.add_argument("--open", action="store_true", help="open the page in a browser")
    serve.set_defaults(run=_serve)

    ask = commands.add_parser("ask", parents=[printing], help="answer one question")
    ask.add_argument("story", type=Path, metavar="STORY_FILE", help="a text file")
    ask.add_argument("question")
    ask.add_argument("-o", "--option", action="append", default=[], help="give it once for each option")
    ask.set_defaults(run=_ask)

    answer = commands.add_parser("answer", parents=[printing], help="answer files, and score them if they have a key")
    answer.add_argument("files", type=Path, nargs="+", metavar="FILE", help="JSON Lines (.jsonl) or MCTest (.tsv)")
    answer.add_argument("--out", type=Path, metavar="FILE", help="also write the results to a .jsonl or .json file")
    answer.set_defaults(run=_answer)

    parse = commands.add_parser("parse", parents=[printing], help="show a text's frames and ancestors")
    parse.add_argument("text")
    parse.set_defaults(run=_parse)
    return parser


def _serve(arguments: argparse.Namespace) -> int:
    from fsr.ui.page import build_page, launch

    page = build_page(fsr.Reader.from_pretrained(arguments.model))
    launch(page, host=arguments.host, port=arguments.port, open_browser=arguments.open)
    return 0


def _ask(arguments: argparse.Namespace) -> int:
    story, question = read_text(arguments.story), Question(arguments.question, arguments.option)
    limits.check_story(story)
    limits.check_question(question)
    result = fsr.Reader.from_pretrained(arguments.model).about(story).ask(question)
    print(json.dumps(result.to_dict()) if arguments.json else terminal.format_result(story, result))
    return 0


def _answer(arguments: argparse.Namespace) -> int:
    """A question that is refused gets an "error" row, and the others are still answered."""
    files = [(path, read_items(path)) for path in arguments.files]
    if arguments.out:
        _check_output(arguments.out, arguments.files)
    reader = fsr.Reader.from_pretrained(arguments.model)
    rows: list[dict[str, Any]] = []
    status = 0
    try:
        for path, items in files:
            marks = []
            for story, numbered in groupby(enumerate(items, start=1), key=lambda pair: pair[1].story):
                reading = None
                for number, item in numbered:
                    row: dict[str, Any] = {} if item.id is None else {"id": item.id}
                    try:
                        reading = reading or reader.about(story)
                        result = reading.ask(item.question)
                    except InputError as error:
                        status = terminal.fail(InputError(f"{path}, question {number}: {error}"))
                        row |= {"question": item.question.text, "answer": None, "error": str(error)}
                    else:
                        row |= result.to_dict()
                        if not arguments.json:
                            print(terminal.format_result(story, result), end="\n\n", flush=True)
                    if item.key is not None:
                        row["correct"] = row["answer"] == item.question.options[item.key]
                        marks.append(row["correct"])
                    if arguments.json:
                        print(json.dumps(row), flush=True)
                    rows.append(row)
            if marks:
                print(f"{path}: {Accuracy(sum(marks), len(marks))}", file=sys.stderr if arguments.json else sys.stdout)
    finally:
        if arguments.out and rows:  # an interrupted run keeps what it has answered
            _write_rows(arguments.out, rows)
    return status


def _check_output(path: Path, inputs: Sequence[Path]) -> None:
    if path.suffix.lower() not in (".jsonl", ".json"):
        raise InputError(f"--out writes .jsonl or .json, not {path.name}.")
    if path.exists() and any(path.samefile(given) for given in inputs):
        raise InputError(f"--out would overwrite the input file {path}.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is missing or read-only, or it is a folder itself.")


def _write_rows(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    text = json.dumps(rows, indent=2) if path.suffix.lower() == ".json" else "\n".join(map(json.dumps, rows))
    write_atomically(path, f"{text}\n".encode())


def _parse(arguments: argparse.Namespace) -> int:
    limits.check_story(arguments.text)
    from fsr.language.annotator import Annotator

    [analysis] = Annotator().annotate([arguments.text])
    print(json.dumps(analysis.to_dict()) if arguments.json else terminal.format_analysis(arguments.text, analysis))
    return 0
