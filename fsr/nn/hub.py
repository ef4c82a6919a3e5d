"""Downloads from the Hugging Face Hub, and what every upload to it starts with."""

import errno
import re
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, get_token, snapshot_download
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError
from huggingface_hub.utils import tqdm

from fsr.errors import DownloadError, PushError, first_line

_CANNOT_WRITE = (errno.EACCES, errno.EROFS, errno.ENOSPC)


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
        if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
            raise DownloadError(
                f"Could not write {repository} to the Hugging Face cache ({first_line(error)}). "
                "Set HF_HOME to a folder that has room."
            ) from error
        raise DownloadError(
            f"Could not download {repository} from the Hugging Face Hub, and it is not in the cache. Check the "
            f"name and the connection, and for a private repository run `hf auth login`. ({first_line(error)})"
        ) from error


def check_can_push(repository: str) -> None:
    if not is_repository_id(repository):
        raise PushError(f"{repository} is not a Hub id. Write it as USER/NAME.")
    if get_token() is None:
        raise PushError("Pushing needs a Hugging Face token that can write. Run `hf auth login`, or set HF_TOKEN.")


def create_repository(api: HfApi, repository: str, kind: str, *, public: bool, **settings: Any) -> None:
    """One that exists is used as it is, unless that would make the upload public unasked.

    It is looked up first, since the Hub may refuse to create one (401, 402 or 403) that this token can write to.
    """
    try:
        existing = api.repo_info(repository, repo_type=kind, revision="main")
    except RepositoryNotFoundError:
        api.create_repo(repository, repo_type=kind, private=not public, **settings)
        return
    if not public and existing.private is False:
        raise PushError("it exists and is public, so add --public or choose another name")


def reason_for(error: Exception) -> str:
    """Why an upload failed, in the Hub's own words where it gave any."""
    if isinstance(error, HfHubHTTPError) and error.server_message:
        return f"status {error.response.status_code}: {error.server_message}"
    return first_line(error)
