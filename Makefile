# `make reproduce` and `make test` need only Python 3.11. To use an environment that you made
# yourself, such as the conda one, name its interpreter: make test PYTHON=python
CORES ?= all
ARGS ?=
BASE_PYTHON ?= $(shell command -v python3.11 || echo python3)
NEWEST_PYTHON ?= 3.15

ifeq ($(origin PYTHON),command line)
ENVIRONMENT :=
else
PYTHON := .venv/bin/python
ENVIRONMENT := .venv/installed
endif

.PHONY: reproduce test test-quick test-versions test-lowest test-newest lint verify notebooks
.PHONY: store-notebooks benchmark rulegraph setup lock

reproduce: $(ENVIRONMENT)
	"$(PYTHON)" -m rebandit_papers.workflow.run_lock
	"$(PYTHON)" -m snakemake --cores $(CORES) $(ARGS)

test: $(ENVIRONMENT)
	"$(PYTHON)" -m pytest $(ARGS)

test-quick: $(ENVIRONMENT)
	"$(PYTHON)" -m pytest -n 2 -m "not slow" $(ARGS)

test-versions: test-lowest test-newest

# The library's tests, in an environment that is made for the run.
ISOLATED = "$(PYTHON)" -m uv run --quiet --isolated --no-project \
	--with hypothesis,mabwiser,pandas,polars,pytest,pytest-xdist,pyyaml,scikit-learn,uv
LIBRARY_TESTS = python -m pytest -n 2 tests/rebandit src/rebandit --ignore src/rebandit/papers $(ARGS)

test-lowest: $(ENVIRONMENT)
	"$(PYTHON)" -m uv pip compile --quiet pyproject.toml --no-deps --resolution lowest-direct \
		> .lowest.txt
	$(ISOLATED) --python "$(PYTHON)" --with-requirements .lowest.txt $(LIBRARY_TESTS)
	"$(PYTHON)" -m uv run --quiet --no-project --python "$(PYTHON)" --with snakemake==9.0.0 \
		python -m snakemake everything --cores 1 --dry-run --quiet rules

test-newest: $(ENVIRONMENT)
	$(ISOLATED) --python "$(NEWEST_PYTHON)" --with-editable . $(LIBRARY_TESTS)

lint: $(ENVIRONMENT)
	"$(PYTHON)" -m ruff check .
	"$(PYTHON)" -m ruff format --check .
	"$(PYTHON)" -m mypy
	"$(PYTHON)" -c "from importlinter.cli import lint_imports_command as main; main()" --no-logo
	"$(PYTHON)" -c "from snakefmt.snakefmt import main; main()" --check Snakefile workflow
	"$(PYTHON)" -m uv tool run --quiet --python "$(PYTHON)" cffconvert==2.0.0 --validate

verify: $(ENVIRONMENT)
	"$(PYTHON)" workflow/scripts/verify_outputs.py $(ARGS)

notebooks: $(ENVIRONMENT)
	"$(PYTHON)" -m jupyterlab notebooks $(ARGS)

# The second command removes the cells' timings and this machine's versions.
store-notebooks: $(ENVIRONMENT)
	"$(PYTHON)" -m jupyter execute --inplace notebooks/*.ipynb
	"$(PYTHON)" -m nbconvert --inplace --ClearMetadataPreprocessor.enabled=True \
		--ClearMetadataPreprocessor.preserve_nb_metadata_mask="{'kernelspec', ('language_info', 'name')}" \
		--ClearMetadataPreprocessor.preserve_cell_metadata_mask="{'image/png', 'tags'}" notebooks/*.ipynb

benchmark: $(ENVIRONMENT)
	"$(PYTHON)" -m uv pip install --quiet --python "$(PYTHON)" -c requirements.lock -e ".[peers]"
	"$(PYTHON)" -m benchmarks $(ARGS)

rulegraph: $(ENVIRONMENT)
	"$(PYTHON)" -m snakemake --rulegraph \
		| gvpr -c 'N[label == "all" || label == "tabulate_rule_times"] { delete($$G, $$) }' \
		| tred | dot -Grankdir=LR -Gnodesep=0.1 -Nheight=0.3 -Tsvg > docs/rulegraph.svg

setup: $(ENVIRONMENT)

.venv/installed: requirements.lock pyproject.toml
	"$(BASE_PYTHON)" -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint requirements.lock uv
	.venv/bin/python -m uv pip install --quiet --compile-bytecode --python .venv \
		-r requirements.lock --editable .
	.venv/bin/python -m compileall -q src
	touch $@

lock: $(ENVIRONMENT)
	"$(PYTHON)" -m uv pip compile --quiet pyproject.toml --universal --python-version 3.11 \
		--extra workflow --extra notebooks --extra dev --no-header --no-annotate -o requirements.lock
