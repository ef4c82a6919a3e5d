"""The Gradio app. The page is one HTML component, whose scripts in `static` hold all of its state."""

from pathlib import Path
from typing import Any

import gradio as gr
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from fsr import limits
from fsr.formats import DOCUMENTS, TABLES
from fsr.paths import digest
from fsr.ui.api import add_endpoints
from fsr.ui.inputs import load_examples
from fsr.ui.markup import render
from fsr.ui.page_calls import add_page_calls
from fsr.ui.plain_names import ABBREVIATIONS, RELATIONS, name_models
from fsr.ui.service import Service

STATIC = Path(__file__).parent / "static"
SCRIPTS, STYLES = sorted((STATIC / "scripts").glob("*.js")), sorted((STATIC / "styles").glob("*.css"))
# The address changes with the scripts, so that no browser keeps those of an earlier release.
SCRIPTS_ROUTE = Mount(
    f"/ssag/{digest(b''.join(map(Path.read_bytes, SCRIPTS)))}", StaticFiles(directory=STATIC / "scripts")
)
MAX_JOBS, MAX_QUEUE = 16, 64
# Uploads are deleted as they are read. This sweeps up any that were sent and never used.
SWEEP_SECONDS = 60
_READING: dict[str, Any] = {"concurrency_id": "reader", "concurrency_limit": MAX_JOBS}


def build_page(service: Service) -> gr.Blocks:
    examples = load_examples()
    settings = {
        "examples": list(examples.items()),
        "relations": RELATIONS,
        "abbreviations": ABBREVIATIONS,
        "maxUploadBytes": limits.MAX_UPLOAD_BYTES,
    }
    markup = render(
        "page", settings=settings, examples=examples, models=name_models(service.models), endings=DOCUMENTS + TABLES
    )
    main = f"new URL('.{SCRIPTS_ROUTE.path}/main.js', document.baseURI)"
    page = gr.Blocks(title="SSAG-Net", analytics_enabled=False, fill_width=True, delete_cache=(SWEEP_SECONDS,) * 2)
    with page:
        gr.HTML(
            markup,  # Gradio's default template, unlike a custom one, evaluates none of it
            head=f"<style>{''.join(path.read_text(encoding='utf-8') for path in STYLES)}</style>",
            js_on_load=f"import({main}).then((main) => main.start());",
            apply_default_css=False,
        )
        add_page_calls(page, service, examples, **_READING)
        add_endpoints(service, **_READING)
    page.queue(max_size=MAX_QUEUE, api_open=False)
    return page
