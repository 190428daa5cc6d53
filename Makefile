PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

HAS_TOKEN := [ -n "$$DISCORD_TOKEN" ] || grep -Eqs "^[^\#]*DISCORD_TOKEN *= *['\"]?[[:alnum:]]" .env

.PHONY: run setup demo test lint bench

## The bot if DISCORD_TOKEN is set, or else the demo.
run: $(VENV)/with-demo
	@if $(HAS_TOKEN); then $(BIN)/smarg setup && exec $(BIN)/smarg run; \
	else exec $(BIN)/smarg demo; fi

setup: $(VENV)/with-demo
	@$(BIN)/smarg setup

demo: $(VENV)/with-demo
	@$(BIN)/smarg demo

## With CORPORA=folder and FORMATS=folder, also checks known answers on real files.
## With OPENAPI=path, checks all traffic with the loopback fake against Discord's spec.
test: $(VENV)/with-test
	$(BIN)/pytest --numprocesses=3 --dist=worksteal $(if $(CORPORA),--corpora="$(CORPORA)") \
		$(if $(FORMATS),--formats="$(FORMATS)") $(if $(OPENAPI),--openapi="$(OPENAPI)")

lint: $(VENV)/with-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/with-bench
	$(if $(CORPORA),,$(error Name the folder of corpora: make bench CORPORA=folder))
	$(BIN)/python -m benchmarks.training "$(CORPORA)"
	$(BIN)/python -m benchmarks.pipelines "$(CORPORA)"
	$(BIN)/python -m benchmarks.updating "$(CORPORA)"
	$(BIN)/python -m benchmarks.wide "$(CORPORA)"
	$(BIN)/python -m benchmarks.perplexity "$(CORPORA)"
	$(BIN)/python -m benchmarks.attribution "$(CORPORA)"
	$(BIN)/python -m benchmarks.babble "$(CORPORA)"
	$(BIN)/python -m benchmarks.commands "$(CORPORA)"
	$(BIN)/python -m benchmarks.importing "$(CORPORA)"
	$(BIN)/python -m benchmarks.load "$(CORPORA)"

$(VENV)/with-%: pyproject.toml | $(BIN)/pip
	@echo "Installing Smarg into $(VENV) ..."
	@$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Smarg needs Python 3.11 or newer. Name one: make run PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)
