"""Downloads from the Hugging Face Hub, and what every upload to it starts with."""

import re
from http import HTTPStatus
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, get_token, snapshot_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import tqdm

from fsr.errors import DownloadError, PushError, first_line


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


def check_can_push(repository: str) -> None:
    if not is_repository_id(repository):
        raise PushError(f"{repository} is not a Hub id. Write it as USER/NAME.")
    if get_token() is None:
        raise PushError("Pushing needs a Hugging Face token that can write. Run `hf auth login`, or set HF_TOKEN.")


def create_repository(api: HfApi, repository: str, kind: str, *, public: bool, **settings: Any) -> None:
    """One that exists is used as it is, unless that would make the upload public unasked."""
    try:
        api.create_repo(repository, repo_type=kind, private=not public, **settings)
    except HfHubHTTPError as error:
        if error.response.status_code != HTTPStatus.CONFLICT:
            raise
        if not public and api.repo_info(repository, repo_type=kind, revision="main").private is False:
            raise PushError("it exists and is public, so add --public or choose another name") from error
