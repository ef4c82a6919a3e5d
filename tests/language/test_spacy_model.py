import hashlib
import io
import os
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest

from fsr import CheckpointError, DownloadError
from fsr.language import spacy_model
from fsr.language.syntax import load_pipeline
from tests.hub_stand_in import JsonHandler
from tests.serving import serve_in_thread


@pytest.fixture(scope="module")
def whole_model():
    return load_pipeline().path


@pytest.fixture(autouse=True)
def release(monkeypatch, tmp_path):
    """A machine with no model and no conda. The makers' release is down until `wheel` is set."""

    class Release(JsonHandler):
        wheel = None

        def do_GET(self):
            self.reply(self.wheel or b"", 200 if self.wheel else 503)

    monkeypatch.delenv("FSR_SPACY_MODEL", raising=False)
    monkeypatch.setenv("FSR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(spacy_model, "metadata", SimpleNamespace(distributions=lambda name: []))
    with serve_in_thread(Release) as address:
        monkeypatch.setattr(spacy_model, "WHEEL", address)
        yield Release


@pytest.fixture
def published(release, monkeypatch):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        wheel.writestr("en_core_web_sm/en_core_web_sm-3.8.0/config.cfg", "from the release")
    release.wheel = content.getvalue()
    monkeypatch.setattr(spacy_model, "WHEEL_SHA256", hashlib.sha256(release.wheel).hexdigest())
    return release


def test_says_what_to_run_when_all_fails():
    with pytest.raises(DownloadError, match="spacy download en_core_web_sm"):
        spacy_model.find_spacy_model()


def test_a_named_folder_must_hold_a_model(monkeypatch, tmp_path):
    monkeypatch.setenv("FSR_SPACY_MODEL", str(tmp_path))
    with pytest.raises(DownloadError, match="not a spaCy model"):
        spacy_model.find_spacy_model()
    (tmp_path / "config.cfg").touch()
    assert spacy_model.find_spacy_model() == tmp_path


def test_the_release_is_cached(published):
    spacy_model.find_spacy_model()
    published.wheel = None
    assert (spacy_model.find_spacy_model() / "config.cfg").read_text() == "from the release"


def test_only_the_pinned_file_is_taken(published):
    published.wheel += b" "
    with pytest.raises(DownloadError, match="not the published file"):
        spacy_model.find_spacy_model()


def test_another_version_is_not_used(published, tmp_path):
    cached = tmp_path / "cache" / "spacy" / "en_core_web_sm-3.8.0"
    cached.mkdir(parents=True)
    (cached / "meta.json").write_text('{"version": "3.7.1"}')
    spacy_model.metadata.distributions = lambda name: [SimpleNamespace(version="3.7.1")]
    assert [path.name for path in spacy_model.find_spacy_model().iterdir()] == ["config.cfg"]
    spacy_model.metadata.distributions = lambda name: [SimpleNamespace(version="3.8.0")]
    assert spacy_model.find_spacy_model() == "en_core_web_sm"


@pytest.mark.parametrize("name", ["config.cfg", "meta.json", "tokenizer", "vocab/strings.json", "tok2vec/model"])
def test_a_truncated_file_is_named_with_a_remedy(whole_model, tmp_path, name):
    cached = shutil.copytree(whole_model, tmp_path / "cache" / "spacy" / "en_core_web_sm-3.8.0")
    os.truncate(cached / name, (cached / name).stat().st_size // 2)
    with pytest.raises(CheckpointError, match=r"^spaCy's model .*3\.8\.0 is damaged .* Delete that folder"):
        load_pipeline.__wrapped__()


def test_falls_back_to_conda_forge(tmp_path):
    (tmp_path / "mamba").write_text(
        f"#!{sys.executable}\nimport pathlib, sys\n"
        "model = pathlib.Path(sys.argv[sys.argv.index('--prefix') + 1], 'lib', 'en_core_web_sm-3.8.0')\n"
        "model.mkdir(parents=True)\n(model / 'config.cfg').write_text(' '.join(sys.argv))\n"
    )
    (tmp_path / "mamba").chmod(0o755)
    assert "--channel conda-forge" in (spacy_model.find_spacy_model() / "config.cfg").read_text()
