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
def visit(browser, address):
    """Open the page in a new tab, and wait for the first example's answers. A script error fails the test."""
    pages, errors = [], []

    def visit(width=1280, height=800, *, at=address, **settings):
        page = browser.new_page(viewport={"width": width, "height": height}, **settings)
        pages.append(page)
        page.route(lambda url: not url.startswith((at, "blob:")), lambda route: route.abort())
        page.on("pageerror", errors.append)
        page.goto(at)
        expect(page.locator(".status")).to_contain_text("Answered 3 of 3")
        return page

    yield visit
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture
def page(visit):
    return visit()
