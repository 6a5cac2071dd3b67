HOST = 127.0.0.1
PORT ?= 8000
VENV = .venv
BIN = $(VENV)/bin
PYTHON ?= $(shell for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)

.PHONY: run test lint bench pins

run: $(VENV)/requirements.installed
	@exec $(BIN)/python manage.py serve --host $(HOST) --port $(PORT)

test: $(VENV)/requirements-dev.installed
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/requirements-dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: $(VENV)/requirements-dev.installed
	$(BIN)/python -m benchmarks $(ARGS)

# Rewrites the requirements files from pyproject.toml. ARGS=--upgrade moves to the newest versions.
PIN = $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --fork-strategy fewest --no-header --no-annotate $(ARGS)
pins:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --group dev -c requirements.txt -o requirements-dev.txt

$(VENV)/%.installed: %.txt | $(BIN)/pip
	@echo "Installing the packages in $<. This is needed once, and takes a minute or two."
	@$(BIN)/python -m pip install -qq --disable-pip-version-check -r $<
	@touch $@

$(BIN)/pip:
	$(or $(PYTHON),$(error Showfit needs Python 3.11 or later. Name one with PYTHON=/path/to/python)) -m venv $(VENV)
