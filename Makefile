PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check benchmark requirements

run: .venv/.installed
	$(BIN)/pca-workbench

test: .venv/.installed-dev
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -rs -n 2 --dist worksteal

check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: .venv/.installed-dev
	$(BIN)/python -m benchmarks.product

# One pinned list for Linux, macOS and Windows.
requirements: .venv/.installed-dev
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" --quiet --output-file requirements.txt

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q pca_engine pca_workbench
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[dev]"
	touch $@
