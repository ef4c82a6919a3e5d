"""Upload the app to a Hugging Face Space."""

import re
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, SpaceCard
from huggingface_hub.utils import filter_repo_objects

from fsr.errors import InputError, PushError
from fsr.language import spacy_model
from fsr.language.frame_parser.checkpoint import ParserCheckpointConfig
from fsr.model.checkpoint import SHIPPED, CheckpointConfig, default_model, find_checkpoint
from fsr.nn import hub
from fsr.nn.encoders.files import ENCODER_FILES
from fsr.nn.settings import EncoderConfig
from fsr.nn.storage import CONFIG_FILE, WEIGHTS_FILE, read_folder
from fsr.paths import ASSETS

HARDWARE = {"zero-gpu": "zero-a10g", "cpu": "cpu-basic"}
OWN_MODEL = "assets/own"
# Preloading leaves a Space's own cache folder read-only.
CACHE = "/tmp/ssag-net"
_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE.parent


def deploy(space: str, *, model: str | None = None, hardware: str = "zero-gpu", public: bool = False) -> str:
    """Create the Space or update it, in one commit, and return its address."""
    hub.check_can_push(space)
    model = model or default_model()
    files, encoders = _app_files(model), _encoders_of(model)
    api = HfApi()
    try:
        files["README.md"] = _card(api, encoders)
        settings = {"space_sdk": "gradio", "space_hardware": HARDWARE[hardware]}
        hub.create_repository(api, space, "space", public=public, **settings)
        api.add_space_variable(space, "FSR_MODEL", model if model in SHIPPED else OWN_MODEL)
        api.add_space_variable(space, "FSR_CACHE", CACHE)
        known = api.list_repo_files(space, repo_type="space")
        outdated = [name for name in known if name.startswith(("fsr/", "assets/")) and name not in files]
        changes: list[CommitOperation] = [
            *map(CommitOperationDelete, outdated),
            *(CommitOperationAdd(*pair) for pair in files.items()),
        ]
        api.create_commit(space, changes, repo_type="space", commit_message="Deploy SSAG-Net")
    except Exception as error:  # the client raises its own, httpx's and the file system's
        raise PushError(f"Could not deploy to {space} ({hub.reason_for(error)}).") from error
    return f"{api.endpoint}/spaces/{space}"


def _app_files(model: str) -> dict[str, Path | bytes]:
    """By their names in the Space. A model that is not shipped travels with the app, so the Space needs no token."""
    if not (_ROOT / "Space.md").is_file():
        raise InputError("Deploying needs app.py and Space.md, so run it from a clone, after `make install`.")
    requirements = (_ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    requirements.append(f"{spacy_model.NAME} @ {spacy_model.WHEEL}#sha256={spacy_model.WHEEL_SHA256}\n")
    files: dict[str, Path | bytes] = {"app.py": _ROOT / "app.py", "requirements.txt": "\n".join(requirements).encode()}
    for prefix, folder in (("fsr", _PACKAGE), ("assets", ASSETS)):
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(re.match(r"\.|__pycache__", p) for p in parts):
                files["/".join([prefix, *parts])] = path
    if model not in SHIPPED:
        own = [find_checkpoint(model) / name for name in (CONFIG_FILE, WEIGHTS_FILE, "README.md")]
        files |= {f"{OWN_MODEL}/{path.name}": path for path in own if path.is_file()}
    return files


def _encoders_of(model: str) -> list[EncoderConfig]:
    """Those of the models that the Space will offer, and the frame parser's."""
    folders = [find_checkpoint(each) for each in (SHIPPED if model == SHIPPED[0] else [model])]
    encoders = [read_folder(folder, CheckpointConfig)[0].model.encoder for folder in folders]
    encoders.append(read_folder(ASSETS / "frame-parser", ParserCheckpointConfig)[0].frame_parser.encoder)
    if local := [each.name for each in encoders if each.revision is None]:
        raise InputError(f"A Space could not load the encoder from the folder {local[0]}. Train with its Hub id.")
    return encoders


def _card(api: HfApi, encoders: list[EncoderConfig]) -> bytes:
    """The Space's settings. They preload every file that the app will ask for, as it cannot add any to that cache."""
    card = SpaceCard((_ROOT / "Space.md").read_text(encoding="utf-8"))
    preloads = []
    for name, revision in dict.fromkeys((each.name, each.revision) for each in encoders):
        files = filter_repo_objects(api.list_repo_files(name, revision=revision), allow_patterns=ENCODER_FILES)
        preloads.append(f"{name} {','.join(files)} {revision}")
    card.data["models"] = list(dict.fromkeys(each.name for each in encoders))
    card.data["preload_from_hub"] = preloads
    return str(card).encode()
