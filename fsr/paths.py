"""Where the shipped files and the user's cache are."""

import hashlib
import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path

from fsr.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel holds the assets inside the package; a clone or a Space has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("FSR_CACHE") or user_cache_path("ssag-net")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cache_fault(folder, error) from error
    return folder


def cache_fault(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write to {path}: {error.strerror}. Set FSR_CACHE to a folder that has room.")


def write_atomically(path: Path, content: bytes, *, mode: int | None = None) -> None:
    """Replace a file in one step, so that nobody ever finds half of it. `mode` gives its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:40]}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            if mode is not None:
                partial.chmod(mode & 0o777)
            file.write(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def digest(content: bytes) -> str:
    """A short name for some content, for cache keys and fingerprints."""
    return hashlib.sha256(content).hexdigest()[:32]
