"""An uploaded file, for as long as it takes to read it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import gradio as gr

from fsr.errors import InputError

# Gradio stores an upload by its content and name. The page sends each under a random name, so none has two readers.
_RANDOM_NAME = re.compile(r"[0-9a-f]{32}(\.\w+){0,2}")


@contextmanager
def own_upload(page: gr.Blocks, upload: str) -> Iterator[Path]:
    """Give a file that the page has uploaded to one caller, and then delete it.

    Enter it in the event loop. Gradio moves uploads there too, so it never finds their shared folder just removed.
    """
    path = Path(upload)
    if upload not in page.upload_file_set or not _RANDOM_NAME.fullmatch(path.name):
        raise InputError("The file did not arrive. Open it again.")
    page.upload_file_set.remove(upload)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # it holds another upload of the same content
            path.parent.rmdir()
