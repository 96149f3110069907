PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-long test-models lint benchmark screenshot pins

demo: .venv/installed
	@$(BIN)/intercoder demo $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m "not models and not long"

test-long: .venv/installed-dev
	$(BIN)/pytest -n 2 -m long

test-models: .venv/installed-models
	$(BIN)/pytest -m models

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.main_path

screenshot: .venv/installed-dev
	$(BIN)/python -m tests.browser.screenshot

# Needs uv. The pins hold for every platform and for Python 3.11 and newer.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins:
	$(PIN) -o requirements.txt
	$(PIN) --extra dev -c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing into .venv; this takes a minute the first time."
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@

.venv/installed-models: .venv/installed-dev
	$(BIN)/python -m pip install --quiet -c requirements.txt torch==2.13.0 "transformers[serving]" requests
	@touch $@
