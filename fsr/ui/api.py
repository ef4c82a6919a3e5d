"""The named endpoints, which are also the MCP tools. Their docstrings are what a client is shown."""

import html
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

import gradio as gr
from anyio import to_thread

from fsr import limits
from fsr.errors import FSRError
from fsr.reader import as_question, as_questions
from fsr.ui import jobs
from fsr.ui.presence import has_client_left
from fsr.ui.service import Service
from fsr.ui.turns import Job


def add_endpoints(service: Service, **queueing: Any) -> None:
    async def call(job: Job, model: str | None, *arguments: Any) -> Any:
        """Run a job to its end and return its one output, unless its client leaves first."""
        output = None
        if not has_client_left():
            async with aclosing(service.run(job, model, *arguments)) as steps:
                async for step in steps:
                    output = output if step is None else step
                    if has_client_left():
                        break
        if output is None:
            raise FSRError("The client has left.")
        return output

    @_naming_errors()
    async def answer(
        story: str,
        question: str,
        options: list[str] | None = None,
        model: str | None = None,
        read_all: bool = False,
        unanswerable: float | None = None,
    ) -> dict[str, Any]:
        """Answer a question about an English story, with a confidence and the evidence.

        Args:
            story: The text to read.
            question: What to ask about it.
            options: Two to ten answers to choose from. With none, the answer is a span of the story, or null.
            model: One of the models that the server offers. The default is its first.
            read_all: Whether to read all of a long story, and not only its most promising parts.
            unanswerable: The expected share of open questions that have no answer. The default suits a worksheet.
        """
        asked = await to_thread.run_sync(as_question, {"question": question, "options": options})
        await to_thread.run_sync(_check_story, story, unanswerable)
        return await call(jobs.answer_question, model, story, asked, bool(read_all), unanswerable)

    @_naming_errors()
    async def answer_many(
        story: str,
        questions: list[str | dict[str, Any]],
        model: str | None = None,
        read_all: bool = False,
        unanswerable: float | None = None,
    ) -> list[dict[str, Any]]:
        """Answer several questions about one English story. It is faster than asking them one by one.

        Args:
            story: The text to read.
            questions: Up to 200. Each is an open question's text, or an object with "question" and "options".
            model: One of the models that the server offers. The default is its first.
            read_all: Whether to read all of a long story, and not only its most promising parts.
            unanswerable: The expected share of open questions that have no answer. The default suits a worksheet.
        """
        if isinstance(questions, list):
            limits.check_question_count(len(questions))
        asked = await to_thread.run_sync(as_questions, questions)
        await to_thread.run_sync(_check_story, story, unanswerable)
        if not asked:
            return []
        return await call(jobs.answer_questions, model, story, asked, bool(read_all), unanswerable)

    @_naming_errors()
    async def parse(text: str) -> dict[str, Any]:
        """Find the FrameNet frames that an English text evokes, their roles, and each word's dependency ancestors.

        Args:
            text: The text to parse.
        """
        return await call(jobs.parse_text, None, text)

    for endpoint in (answer, answer_many, parse):
        gr.api(endpoint, **queueing)


def _check_story(story: object, unanswerable: object) -> None:
    """Bad input is refused before it waits for a model or a GPU."""
    limits.check_story(story)
    limits.check_share(unanswerable)


@asynccontextmanager
async def _naming_errors() -> AsyncIterator[None]:
    try:
        yield
    except FSRError as error:  # Gradio shows the message as HTML
        message = html.escape(str(error), quote=False)
        raise gr.Error(message, title=type(error).__name__, print_exception=False) from error
