"""Downloads from the Hugging Face Hub."""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.utils import tqdm

from fsr.errors import DownloadError, first_line


class _PatientProgress(tqdm):
    """Shows only once there is something to wait for, so a warm cache prints nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs | {"delay": 1})


def is_repository_id(name: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) is not None


def download(repository: str, *, revision: str | None, files: list[str]) -> Path:
    """The cached folder of a repository's `files`, named after its commit. A cached commit needs no network."""
    try:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=files, tqdm_class=_PatientProgress))
    except Exception as error:  # the client raises its own, httpx's and the file system's
        raise DownloadError(
            f"Could not download {repository} from the Hugging Face Hub, and it is not in the cache. Check the "
            f"name and the connection, and for a private repository run `hf auth login`. ({first_line(error)})"
        ) from error
