PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --system-certs --python $(BIN)/python
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: run test install lint browser

run: install
	$(BIN)/fsr serve --open

test: .venv/test-tools browser
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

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

# uv installs PyTorch's gigabytes several times as fast as pip.
$(BIN)/uv:
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) -e .
	touch $@

.venv/test-tools: .venv/installed
	$(INSTALL) -e '.[test]'
	touch $@
