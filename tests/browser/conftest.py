"""`python app.py` with the shipped `base` and a copy of it, in headless Chromium."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fsr.paths import ASSETS
from tests.serving import chromium, serve_app

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def uploads(tmp_path_factory):
    return tmp_path_factory.mktemp("uploads")


@pytest.fixture(scope="session")
def address(reader, uploads, tmp_path_factory):
    own = shutil.copytree(ASSETS / "base", tmp_path_factory.mktemp("models") / "mine")
    settings = {"FSR_MODEL": "base", "FSR_MODELS": str(own), "GRADIO_TEMP_DIR": str(uploads)}
    with serve_app([sys.executable, Path(__file__).parents[2] / "app.py"], os.environ | settings) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    """With the first example answered. A script error fails the test."""
    page, errors = browser.new_page(viewport={"width": 1400, "height": 1000}, has_touch=True), []
    page.route(lambda url: not url.startswith((address, "blob:")), lambda route: route.abort())
    page.on("pageerror", errors.append)
    page.goto(address)
    expect(page.locator("#results .status")).to_contain_text("Answered 3 of 3")
    yield page
    page.close()
    assert errors == []
