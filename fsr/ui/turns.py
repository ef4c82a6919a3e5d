"""Cut a job into short steps at its pauses, so that one thread can take turns between many jobs."""

from collections.abc import Callable, Generator, Iterator
from typing import Any

from greenlet import getcurrent, greenlet

from fsr.reader import Reader

Pause = Callable[[], None]
Job = Callable[..., Iterator[Any]]  # takes a reader, a `Pause` and its own arguments, and yields its output


def in_steps(job: Job, reader: Reader, *arguments: Any) -> Generator[Any, None, None]:
    """Yield the job's outputs, and None at each of its pauses. Closing this generator stops the job.

    The job runs in a greenlet, so the thread that starts it must also be the one to advance and close it.
    """

    def hand_back(output: Any = None) -> None:
        caller.switch(output)

    def work() -> None:
        for output in job(reader, hand_back, *arguments):
            hand_back(output)

    caller, worker = getcurrent(), greenlet(work)
    try:
        output = worker.switch()
        while not worker.dead:
            yield output
            output = worker.switch()
    finally:
        if not worker.dead:
            worker.throw()
