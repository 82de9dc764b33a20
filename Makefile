PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: report test lint regression benchmark

report: $(READY)
	$(BIN)/verify report --papers --json reports/results.json --out reports

test: lint
	$(BIN)/pytest -q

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

benchmark: $(READY)
	$(BIN)/python benchmarks

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
