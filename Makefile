PYTHON ?= python3
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: run test install lint browser

run: install
	$(BIN)/fsr serve --open

test: .venv/test-tools browser
	$(BIN)/pytest

install: .venv/installed

lint: .venv/test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

# The page's tests use a Chromium on PATH, else Playwright's own, else Debian's.
browser: .venv/test-tools
	command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install --only-shell chromium \
		|| (apt-get update && apt-get install -y chromium)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/test-tools: .venv/installed
	$(BIN)/pip install -e '.[test]'
	touch $@
