"""The wheel, built from a copy of the sources and installed away from them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from gradio_client import Client

from tests.serving import serve_app

ROOT = Path(__file__).parents[1]
FOLDERS = {"fsr": "fsr", "train": "train", "assets": "fsr/assets"}  # in the checkout, and once installed
MO = "Mo fed the duck."
IN_PYTHON = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("fsr_frames")
from fsr.paths import ASSETS
doc = nlp("Katie bought it.")
print(ASSETS, doc.spans["frames"][0].label_, sep="\\n")
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    wheels, folder = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("site")
    pip, offline = [sys.executable, "-m", "pip", "--quiet"], ["--no-deps", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "--no-build-isolation", "--wheel-dir", wheels, source], check=True)
    subprocess.run([*pip, "install", *offline, "--target", folder, *wheels.glob("*.whl")], check=True)
    return folder


def test_it_holds_every_file_and_the_licences(source, site):
    for name, installed in FOLDERS.items():
        files = [path.relative_to(source / name) for path in (source / name).rglob("*") if path.is_file()]
        assert [path for path in files if not (site / installed / path).is_file()] == []
    [licences] = site.glob("*.dist-info/licenses")
    assert "Apache License" in (licences / "LICENSE").read_text(encoding="utf-8")
    assert "Princeton" in (licences / "assets" / "WORDNET-LICENSE").read_text(encoding="utf-8")
    for name, terms in (("large", "Microsoft Research"), ("base", "Microsoft Research"), ("frame-parser", "CC BY 3.0")):
        assert terms in (licences / "assets" / name / "README.md").read_text(encoding="utf-8")


def test_it_asks_and_serves(site, reader, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(site), "FSR_MODEL": "base"}
    (tmp_path / "story.txt").write_text(MO)

    def run(*command):
        return subprocess.check_output([sys.executable, *command], env=environment, cwd=tmp_path, text=True)

    assert run("-c", IN_PYTHON).splitlines() == [str(site / "fsr" / "assets"), "Commerce_buy"]
    expected, fsr = reader.ask(MO, "Who fed the duck?").to_dict(), site / "bin" / "fsr"
    assert json.loads(run(fsr, "ask", "story.txt", "Who fed the duck?", "--json")) == expected
    with serve_app([sys.executable, fsr, "serve"], environment, folder=tmp_path) as address:
        assert "SSAG-Net" in httpx.get(address).text
        assert Client(address, verbose=False).predict(MO, "Who fed the duck?", api_name="/answer") == expected
