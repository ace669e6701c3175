PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml setup.py tools/join_kernels.py \
	$(shell find core/variate/_kernels -name '*.py' -o -name '*.pxd')

.PHONY: demo test lint benchmark clean

demo: .venv/installed
	$(BIN)/variate wishart sample --df 10 --scale examples/data/eustock_covariance.csv -n 2 --seed 1 --format table

test: .venv/test-installed
	$(BIN)/pytest -q -n auto

lint: .venv/lint-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/benchmark-installed
	$(BIN)/python benchmarks/run.py $(ONLY)

clean:
	rm -rf .venv build dist core/*.egg-info core/variate/_kernels/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q core cli
	touch $@

.venv/%-installed: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	$(BIN)/python -m compileall -q core cli
	touch $@ .venv/installed
