# make run    installs what it needs, and starts NLPGen with its demo (PORT=8000)
# make test   runs the tests (ARGS="-k backup" goes to pytest)
# make check  checks style, types, imports and migrations

# The pins in constraints.txt support Python 3.11 to 3.14, as pyproject.toml says too.
IS_SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null
PYTHON ?= $(firstword $(foreach name,python3 python3.11 python3.12 python3.13 python3.14,$(shell \
	$(name) $(IS_SUPPORTED) && echo $(name))))
PORT ?= 8000
BIN := .venv/bin
CONDA = $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
WITH_TOOLS := PATH="$$PATH:$$PWD/.tools/bin"
# Where Python may not cache bytecode as it goes, every command would start three times slower.
COMPILE := $(if $(PYTHONDONTWRITEBYTECODE),--compile-bytecode)

# uv is many times faster; pip knows the mirrors and certificates that its own settings name.
install = $(BIN)/uv pip install --quiet $(COMPILE) -p $(BIN)/python -c constraints.txt -e $(1) \
	|| $(BIN)/python -m pip install -c constraints.txt -e $(1)

.PHONY: run test check redis chromium constraints

run: .venv/.installed redis
	@$(WITH_TOOLS) exec $(BIN)/nlpgen up --demo --port $(PORT) $(ARGS)

# A spare process works while another waits. Tests are dealt singly, as the slow ones lie together.
test: .venv/.installed-dev redis chromium
	$(WITH_TOOLS) $(BIN)/pytest -n $$(($$(getconf _NPROCESSORS_ONLN) + 1)) --maxprocesses 4 \
		--maxschedchunk 1 $(ARGS)

check: export NLPGEN_HOME := $(CURDIR)/.venv/home
check: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/nlpgen check --fail-level WARNING
	$(BIN)/nlpgen makemigrations --check --dry-run
	$(BIN)/mypy

$(BIN)/uv:
	@$(or $(PYTHON),false) $(IS_SUPPORTED) \
		|| { echo "NLPGen needs Python 3.11 to 3.14. Try PYTHON=/path/to/python."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt uv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing NLPGen and its libraries in .venv"
	@$(call install,.)
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing NLPGen and its development tools in .venv"
	@$(call install,'.[dev]')
	@touch $@ .venv/.installed

redis:
	@$(WITH_TOOLS); command -v redis-server >/dev/null || command -v valkey-server >/dev/null \
		|| test -z "$(CONDA)" || { \
		echo "Installing Redis from conda-forge in .tools"; \
		"$(CONDA)" create --yes --quiet --prefix "$$PWD/.tools" \
			--override-channels --channel conda-forge redis-server >/dev/null \
		|| { rm -rf .tools; echo "Redis could not be installed. NLPGen works without it."; }; }

chromium: .venv/.installed-dev
	@for name in $$NLPGEN_CHROMIUM chromium-headless-shell chromium chromium-browser google-chrome; do \
		command -v "$$name" >/dev/null && exit 0; \
	done; \
	if test "$$(id -u)" = 0 && command -v apt-get >/dev/null; then \
		apt-get update -qq \
			&& DEBIAN_FRONTEND=noninteractive apt-get install -qq -y chromium-headless-shell; \
	else \
		$(BIN)/playwright install chromium; \
	fi

# After a change to pyproject.toml. It keeps the present pins; ARGS=--upgrade moves them.
constraints: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt $(ARGS)
