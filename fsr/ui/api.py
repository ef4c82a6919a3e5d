"""The named endpoints, which are also the MCP tools. Their docstrings are what a client is shown."""

import html
from collections import deque
from typing import Any

import gradio as gr

from fsr.errors import FSRError
from fsr.types import Question
from fsr.ui import jobs
from fsr.ui.service import Job, Service


def add_endpoints(service: Service, **queueing: Any) -> None:
    def call(job: Job, model: str | None, *arguments: Any) -> dict[str, Any]:
        try:
            return deque(service.run(job, model, *arguments), maxlen=1)[0]
        except FSRError as error:  # Gradio shows the message as HTML
            raise gr.Error(
                html.escape(str(error), quote=False), title=type(error).__name__, print_exception=False
            ) from error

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
        return call(jobs.answer_one, model, story, Question(question, options or ()), bool(read_all))

    def parse(text: str) -> dict[str, Any]:
        """Find the FrameNet frames that an English text evokes, their roles, and each word's dependency ancestors.

        Args:
            text: The text to parse.
        """
        return call(jobs.parse_text, None, text)

    gr.api(answer, **queueing)
    gr.api(parse, **queueing)
