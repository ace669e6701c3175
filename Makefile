PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml setup.py tools/join_kernels.py \
	$(shell find core/variate/_kernels -name '*.py' -o -name '*.pxd')

.PHONY: demo test test-lowest lint docs benchmark clean

demo: .venv/installed
	$(BIN)/variate wishart sample --df 10 --scale examples/data/eustock_covariance.csv -n 2 --seed 1 --format table

test: .venv/test-installed
	$(BIN)/pytest -q -n auto

# The same tests, in an environment of their own that has each dependency at its lower bound.
test-lowest:
	$(PYTHON) -m venv build/lowest
	$(PYTHON) tools/requirements.py lowest > build/lowest/versions.txt
	build/lowest/bin/pip install --quiet --constraint build/lowest/versions.txt '.[test]'
	build/lowest/bin/pytest -q -n auto tests

lint: .venv/lint-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/docs-installed
	$(BIN)/sphinx-build --quiet --fail-on-warning docs build/site

benchmark: .venv/benchmark-installed
	$(BIN)/python benchmarks/run.py $(ONLY)

clean:
	rm -rf .venv build dist docs/reference core/*.egg-info core/variate/_kernels/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q core cli
	touch $@

.venv/%-installed: .venv/installed
	$(BIN)/python tools/requirements.py $* > .venv/$*.txt
	$(BIN)/pip install --quiet --requirement .venv/$*.txt
	touch $@
