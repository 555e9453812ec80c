PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test test-slow lint lock

run: .venv/installed
	$(BIN)/redraft serve

test: .venv/installed-for-tests
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# These need Chromium, Postgres, Node.js, MediaWiki and a small model, which .ci/run installs.
test-slow: .venv/installed-for-tests
	$(BIN)/pytest -m slow

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# Needs uv.
lock:
	uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Redraft needs Python 3.11 or newer.")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/installed-for-tests: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[dev]'
	touch $@ .venv/installed
