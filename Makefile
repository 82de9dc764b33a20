PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: report test lint regression lowest benchmark

report: $(READY)
	$(BIN)/verify report --papers --json reports/results.json --out reports

test: lint
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Both papers against the committed results, and the committed report against those results.
regression: $(READY)
	$(BIN)/verify report --papers --baseline reports/results.json --out build/report
	$(BIN)/verify report --from reports/results.json --out build/committed
	diff build/committed/report.md reports/report.md

# The oldest release of each dependency that pyproject.toml allows, on a few tests that use them all.
LOWEST := build/lowest
SMOKE := tests/test_cli.py tests/test_examples.py tests/test_windows.py tests/batch/test_compiling.py \
	tests/domains tests/exact/test_libraries.py tests/explorer/test_command.py tests/plan/test_determinism.py \
	tests/pool/test_cluster.py tests/provers/test_smt.py tests/report/test_html.py tests/test_pytest_plugin.py

lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST)/bin/python --resolution lowest-direct \
		--requirement pyproject.toml --extra cluster --editable .
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST)/bin/python markdown-it-py psutil pytest-xdist sympy
	$(LOWEST)/bin/pytest -q $(SMOKE)

benchmark: $(READY)
	$(BIN)/python benchmarks

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
