"""The `fsr` command. Each subcommand checks its input before it imports or loads anything heavy."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

import fsr
from fsr import limits
from fsr.cli import terminal
from fsr.cli.output_file import check_output, saving_answers
from fsr.cli.parsing import run_parse
from fsr.cli.reading import read_files, run_read
from fsr.cli.terminal import OneLineParser
from fsr.errors import FSRError, InputError
from fsr.formats import DOCUMENTS, TABLES
from fsr.formats.documents import read_document
from fsr.types import Item, Question
from fsr.worksheets.answer_sheet import AnsweredItem, answer_items
from fsr.worksheets.exports import EXPORTS
from fsr.worksheets.marking import score_by_task

if TYPE_CHECKING:
    from fsr.answering.session import StorySession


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
    running = OneLineParser(add_help=False, parents=[model])
    running.add_argument("--device", help="cpu, cuda, cuda:1, ... (default: FSR_DEVICE, or a CUDA GPU if one works)")
    parser = OneLineParser(prog="fsr", description="Answer questions about a story, and show why.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", parents=[running], help="serve the page and its API")
    serve.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", type=int, help="default: the first free one from 7860")
    serve.add_argument("--open", action="store_true", help="open the page in a browser")
    serve.add_argument("--also", action="append", metavar="MODEL", help="another model that visitors may choose")
    serve.set_defaults(run=_serve)

    reading = OneLineParser(add_help=False, parents=[running])
    reading.add_argument("--json", action="store_true", help="print JSON, one object a line")
    reading.add_argument(
        "--read-all", action="store_true", help="read all of a long story, not only its likeliest parts"
    )
    reading.add_argument(
        "--unanswerable", type=float, metavar="SHARE", help="the expected share of open questions that have no answer"
    )

    ask = commands.add_parser("ask", parents=[reading], help="answer one question")
    ask.add_argument("story", type=Path, metavar="STORY_FILE", help="a text, Word or PDF file")
    ask.add_argument("question")
    ask.add_argument(
        "-o", "--option", action="append", default=[], help="once for each option; none for an open question"
    )
    ask.set_defaults(run=_ask)

    answer = commands.add_parser("answer", parents=[reading], help="answer files, and score them if they have a key")
    answer.add_argument("files", type=Path, nargs="+", metavar="FILE", help=", ".join(DOCUMENTS + TABLES))
    answer.add_argument("--story", type=Path, metavar="FILE", help="the story, for questions that come without one")
    answer.add_argument("--check", action="store_true", help="flag doubtful keys and weak questions")
    answer.add_argument("--out", type=Path, metavar="FILE", help=f"also write the results: {', '.join(EXPORTS)}")
    answer.set_defaults(run=_answer)

    read = commands.add_parser("read", help="show how files are read, with no model")
    read.add_argument("files", type=Path, nargs="+", metavar="FILE", help=", ".join(DOCUMENTS + TABLES))
    read.add_argument("--story", type=Path, metavar="FILE", help="the story, for questions that come without one")
    read.add_argument("--json", action="store_true", help="print JSON, one object a question")
    read.add_argument("--out", type=Path, metavar="FILE", help="also write the questions: .jsonl, .csv or .txt (Aiken)")
    read.set_defaults(run=run_read)

    deploy = commands.add_parser("deploy", parents=[model], help="upload the app to a Hugging Face Space")
    deploy.add_argument("space", metavar="USER/SPACE")
    deploy.add_argument("--hardware", choices=["zero-gpu", "cpu"], default="zero-gpu", help="cpu needs a paid plan")
    deploy.add_argument("--public", action="store_true", help="let anyone see it")
    deploy.set_defaults(run=_deploy)

    parse = commands.add_parser("parse", parents=[running], help="show the frames and trees of a text or a corpus")
    source, form = parse.add_mutually_exclusive_group(required=True), parse.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="the text itself, or - for standard input")
    source.add_argument(
        "--file", dest="files", type=Path, nargs="+", action="extend", metavar="FILE", help="text, Word or PDF files"
    )
    form.add_argument("--json", action="store_true", help="print JSON, one object a line")
    form.add_argument("--conllu", action="store_true", help="print CoNLL-U, with frames and roles in the last column")
    parse.set_defaults(run=run_parse)
    return parser


def _serve(arguments: argparse.Namespace) -> int:
    from fsr.ui.page import build_page
    from fsr.ui.server import serve
    from fsr.ui.service import Service

    service = Service.offering(arguments.model, arguments.also, device=arguments.device)
    serve(build_page(service), service, host=arguments.host, port=arguments.port, open_browser=arguments.open)
    return 0


def _load(arguments: argparse.Namespace) -> Callable[..., StorySession]:
    """Load the model, and return the function that opens a story with the given settings."""
    limits.check_share(arguments.unanswerable)
    reader = fsr.Reader.from_pretrained(arguments.model, device=arguments.device)
    return partial(reader.about, read_all=arguments.read_all, unanswerable=arguments.unanswerable)


def _ask(arguments: argparse.Namespace) -> int:
    item = Item(read_document(arguments.story), Question(arguments.question, arguments.option))
    limits.check_item(item)
    result = _load(arguments)(item.story).ask(item.question)
    print(json.dumps(result.to_dict()) if arguments.json else terminal.format_answer(AnsweredItem(item, result)))
    return 0


def _answer(arguments: argparse.Namespace) -> int:
    """A question that is refused gets an "error" row, and the others are still answered."""
    story = read_document(arguments.story) if arguments.story else ""
    files = [(path, sheet.items) for path, sheet in read_files(arguments.files, story, needs_story=True)]
    if not files:
        return 2
    if arguments.out:
        check_output(arguments.out, [*arguments.files, *filter(None, [arguments.story])])
    about = _load(arguments)
    status = 0 if len(files) == len(arguments.files) else 2
    with saving_answers(arguments.out, sum(len(items) for _, items in files)) as keep:
        for path, items in files:
            marked = []
            answers = answer_items(about, items, check=arguments.check)
            for place, answered in enumerate(answers, start=1):
                keep(answered)
                if answered.error:
                    status = terminal.fail(
                        InputError(f"{path}, question {answered.item.number or place}: {answered.error}")
                    )
                if arguments.json:
                    print(json.dumps(answered.to_dict()), flush=True)
                elif answered.result:
                    print(terminal.format_answer(answered), end="\n\n", flush=True)
                marked += [(answered.item, mark)] if (mark := answered.mark) else []
            for score in score_by_task(marked):
                print(f"{path}: {score}", file=sys.stderr if arguments.json else sys.stdout)
    return status


def _deploy(arguments: argparse.Namespace) -> int:
    from fsr.cli.deploy import deploy

    print(deploy(arguments.space, model=arguments.model, hardware=arguments.hardware, public=arguments.public))
    return 0
