PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: catalog site serve test test-lowest lint benchmark

catalog: $(VENV)/.runtime ## Regenerate the example's site/, then check it
	$(BIN)/eventbook generate
	$(BIN)/eventbook check

site: $(VENV)/.runtime
	$(BIN)/eventbook site

serve: $(VENV)/.runtime
	$(BIN)/eventbook serve

# Tests that need Node.js, Chromium, Firefox or the public corpus skip without them, unless CI is set.
test: $(VENV)/.dev tests/node/node_modules
	$(BIN)/pytest -n auto --dist loadfile

# The tools that only the tests need stay at their newest.
test-lowest: tests/node/node_modules
	$(PYTHON) -m venv --clear build/lowest
	sed -nE '1,/^dev/s/.*"([^"]+)>=([0-9.]+).*/\1==\2/p' pyproject.toml > build/lowest/versions.txt
	build/lowest/bin/python -m pip install --quiet --constraint build/lowest/versions.txt --editable '.[dev]'
	build/lowest/bin/pytest -n auto --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.dev
	$(BIN)/python benchmarks/run.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.runtime

tests/node/node_modules: tests/node/package.json
	if command -v npm >/dev/null; then cd tests/node && npm install --silent --ignore-scripts && touch node_modules; fi
