import sys

import pytest

from fsr import DownloadError
from fsr.language import spacy_model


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


def test_falls_back_to_conda_forge(tmp_path):
    (tmp_path / "mamba").write_text(
        f"#!{sys.executable}\nimport pathlib, sys\n"
        "model = pathlib.Path(sys.argv[sys.argv.index('--prefix') + 1], 'lib', 'en_core_web_sm-3.8.0')\n"
        "model.mkdir(parents=True)\n(model / 'config.cfg').write_text(' '.join(sys.argv))\n"
    )
    (tmp_path / "mamba").chmod(0o755)
    assert "--channel conda-forge" in (spacy_model.find_spacy_model() / "config.cfg").read_text()
