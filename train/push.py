"""Send a checkpoint to the Hugging Face Hub: `python -m train.push FOLDER USER/NAME`."""

import json
import shlex
import sys
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi

from fsr.cli import terminal
from fsr.cli.terminal import OneLineParser
from fsr.errors import FSRError, PushError
from fsr.nn import hub
from fsr.nn.settings import EncoderConfig
from fsr.nn.storage import CONFIG_FILE, WEIGHTS_FILE
from train.card import CARD_FILE, RESULTS_FILE

FILES = (WEIGHTS_FILE, CONFIG_FILE, CARD_FILE, RESULTS_FILE)


def check_can_push(repository: str, encoder: EncoderConfig) -> None:
    """All that can be known to fail before training starts."""
    hub.check_can_push(repository)
    if Path(encoder.name).is_dir():
        raise PushError(f"Nobody else could load the encoder from the folder {encoder.name}. Train with its Hub id.")


def push(folder: Path, repository: str, *, public: bool) -> str:
    """Upload the weights, config, card and results in one commit, and return the commit's address."""
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise PushError(f"{folder} is not the output of a training run: it has no {missing[0]}.")
    recipe = json.loads((folder / RESULTS_FILE).read_bytes())["recipe"]
    check_can_push(repository, EncoderConfig(**recipe["model"]["encoder"]))
    api = HfApi()
    try:
        hub.create_repository(api, repository, "model", public=public)
        files = [CommitOperationAdd(name, folder / name) for name in FILES]
        return str(api.create_commit(repository, files, commit_message="Add the trained checkpoint").commit_url)
    except Exception as error:  # the client raises its own, httpx's and the file system's
        retry = shlex.join(["python", "-m", "train.push", str(folder), repository, *(["--public"] if public else [])])
        raise PushError(
            f"Could not push to {repository} ({hub.reason_for(error)}). The checkpoint is safe in {folder}. "
            f"To try again, run: {retry}"
        ) from error


def main() -> int:
    parser = OneLineParser(prog="python -m train.push", description="Send a checkpoint to the Hugging Face Hub.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("repository", metavar="USER/NAME")
    parser.add_argument("--public", action="store_true", help="let anyone see it")
    arguments = parser.parse_args()
    try:
        print(push(arguments.folder, arguments.repository, public=arguments.public))
    except FSRError as error:
        return terminal.fail(error)
    return 0


if __name__ == "__main__":
    sys.exit(main())
