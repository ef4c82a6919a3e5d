"""The named endpoints, which are also the MCP tools. Their docstrings are what a client is shown."""

import html
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from fsr import limits
from fsr.errors import FSRError
from fsr.reader import as_question, as_questions
from fsr.ui import jobs
from fsr.ui.service import Service
from fsr.ui.turns import Job


def add_endpoints(service: Service, **queueing: Any) -> None:
    def call(job: Job, model: str | None, *arguments: Any) -> Any:
        return deque(service.run(job, model, *arguments), maxlen=1)[0]

    @_naming_errors()
    def answer(
        story: str, question: str, options: list[str] | None = None, model: str | None = None, read_all: bool = False
    ) -> dict[str, Any]:
        """Answer a question about an English story, with a confidence and the evidence.

        Args:
            story: The text to read.
            question: What to ask about it.
            options: Two to ten answers to choose from. With none, the answer is a span of the story, or null.
            model: One of the models that the server offers. The default is its first.
            read_all: Whether to read all of a long story, and not only its most promising parts.
        """
        asked = as_question({"question": question, "options": options})
        return call(jobs.answer_question, model, story, asked, bool(read_all))

    @_naming_errors()
    def answer_many(
        story: str, questions: list[str | dict[str, Any]], model: str | None = None, read_all: bool = False
    ) -> list[dict[str, Any]]:
        """Answer several questions about one English story. It is faster than asking them one by one.

        Args:
            story: The text to read.
            questions: Up to 200. Each is an open question's text, or an object with "question" and "options".
            model: One of the models that the server offers. The default is its first.
            read_all: Whether to read all of a long story, and not only its most promising parts.
        """
        if isinstance(questions, list):
            limits.check_question_count(len(questions))
        return call(jobs.answer_questions, model, story, as_questions(questions), bool(read_all))

    @_naming_errors()
    def parse(text: str) -> dict[str, Any]:
        """Find the FrameNet frames that an English text evokes, their roles, and each word's dependency ancestors.

        Args:
            text: The text to parse.
        """
        return call(jobs.parse_text, None, text)

    for endpoint in (answer, answer_many, parse):
        gr.api(endpoint, **queueing)


@contextmanager
def _naming_errors() -> Iterator[None]:
    try:
        yield
    except FSRError as error:  # Gradio shows the message as HTML
        message = html.escape(str(error), quote=False)
        raise gr.Error(message, title=type(error).__name__, print_exception=False) from error
