"""Long work in short steps, so that a server can take turns between visitors, and stop at any time."""

from collections.abc import Generator
from typing import TypeVar

Value = TypeVar("Value")
Steps = Generator[None, None, Value]


def finish(steps: Steps[Value]) -> Value:
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value
