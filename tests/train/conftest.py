import json

import pytest
from accelerate import Accelerator

from train.data.datasets import load_corpora
from train.progress import Progress
from train.reader.run import ReaderRun
from train.recipe import load_recipe

SMALL = [
    "model.width=16",
    "folds=0",
    "keep_match=true",
    "made_questions=false",
    "training.batch_size=4",
    "training.learning_rate=3e-3",
]


@pytest.fixture(scope="module")
def both_tasks(questions_file, tmp_path_factory):
    """Six questions with options, six open ones, and one that has no answer."""
    rows = [json.loads(line) for line in questions_file.read_text().splitlines()][::2]
    opens = [*(row | {"options": []} for row in rows), rows[0] | {"question": "Why?", "options": [], "answer": []}]
    path = tmp_path_factory.mktemp("data") / "both.jsonl"
    path.write_text("\n".join(map(json.dumps, rows + opens)))
    return path


@pytest.fixture
def make_run(tmp_path):
    def make(encoder, data, *overrides):
        recipe = load_recipe("base", [f"model.encoder.name={encoder}", *SMALL, *overrides])
        return ReaderRun(recipe, load_corpora([], data), Accelerator(), Progress(tmp_path, recipe))

    return make
