PYTHON ?= python3
WARDIARY_TEST_CAMPAIGNS ?= 300
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

unexport PYTHONDONTWRITEBYTECODE # Or every worker and server would compile the source again.

.PHONY: run quick test stress lint bench messages

run: .venv/installed
	$(BIN)/wardiary serve --demo

quick: .venv/installed-dev
	$(PYTEST) -m 'not browser and not fault'

test: .venv/installed-dev
	$(PYTEST)

stress: .venv/installed-dev
	WARDIARY_TEST_STRESS=1 WARDIARY_TEST_CAMPAIGNS=$(WARDIARY_TEST_CAMPAIGNS) $(BIN)/pytest \
		--numprocesses 2 --dist worksteal --timeout 3600 -raP \
		tests/faults tests/domain/test_random_play.py tests/store/cache/test_workings.py \
		tests/api/routes/test_schema.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(BENCH)

messages: .venv/installed
	$(BIN)/python -m api.locales.update

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Wardiary needs Python 3.11 or later, and '$(PYTHON)' is older or missing." >&2; \
		echo "Install one and name it, as in: make run PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv .venv
