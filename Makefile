PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint envs/constraints.txt

.PHONY: demo docs test test-quick test-slurm test-faults test-studies test-install test-conda lint pins

demo: .venv/.test
	$(BIN)/methvar run --cores all

test: .venv/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-quick: .venv/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow"

docs: .venv/.test
	$(BIN)/python -m docs.generate

# On request only: each takes minutes. docs/cluster.md says what they need.
test-slurm:
	tests/on_request/slurm.sh

test-faults: .venv/.test
	$(BIN)/python -m tests.on_request.faults

test-studies: .venv/.test
	$(BIN)/pytest tests/on_request/studies.py

test-install:
	tests/on_request/install.sh

test-conda:
	tests/on_request/conda.sh

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# Needs uv. Writes versions only, so the file holds no address of any package index.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml envs/constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@
