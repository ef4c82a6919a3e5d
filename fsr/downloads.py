"""Fetch a file from the web."""

import urllib.request
from http.client import HTTPException

from fsr.errors import DownloadError, first_line


def fetch(url: str, remedy: str = "") -> bytes:
    """The whole file. `remedy` ends the error's message."""
    try:
        with urllib.request.urlopen(url, timeout=60) as reply:
            return bytes(reply.read())
    except (OSError, HTTPException) as error:  # a reply that breaks off is the second kind
        raise DownloadError(f"Could not download {url} ({first_line(error)}). {remedy}".strip()) from error
