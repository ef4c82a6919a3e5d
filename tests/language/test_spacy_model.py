import os
import shutil
import sys

import pytest

from fsr import CheckpointError, DownloadError
from fsr.language import spacy_model
from fsr.language.syntax import load_pipeline


@pytest.fixture(scope="module")
def whole_model():
    return load_pipeline().path


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    def unreachable(*arguments, **keywords):
        raise DownloadError("offline")

    monkeypatch.delenv("FSR_SPACY_MODEL", raising=False)
    monkeypatch.setenv("FSR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(spacy_model.hub, "download", unreachable)


def test_says_what_to_run_when_all_fails():
    with pytest.raises(DownloadError, match="spacy download en_core_web_sm"):
        spacy_model.find_spacy_model()


def test_a_named_folder_must_hold_a_model(monkeypatch, tmp_path):
    monkeypatch.setenv("FSR_SPACY_MODEL", str(tmp_path))
    with pytest.raises(DownloadError, match="not a spaCy model"):
        spacy_model.find_spacy_model()
    (tmp_path / "config.cfg").touch()
    assert spacy_model.find_spacy_model() == tmp_path


def test_the_hubs_copy_is_cached(monkeypatch, tmp_path):
    (tmp_path / "snapshot").mkdir()
    (tmp_path / "snapshot" / "config.cfg").write_text("from the Hub")
    with monkeypatch.context() as online:
        online.setattr(spacy_model.hub, "download", lambda *arguments, **keywords: tmp_path / "snapshot")
        spacy_model.find_spacy_model()
    assert (spacy_model.find_spacy_model() / "config.cfg").read_text() == "from the Hub"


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
