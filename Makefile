PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal --quiet
# Many tests start the command, and each start would otherwise compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-slow test-browser lint format docs

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/deal-agent demo

test: install
	$(PYTEST) -m "not slow and not browser"

test-slow: $(VENV)/.vendor-models
	$(PYTEST) -m slow

# Fathom's and HubSpot's own libraries, which check our stand-ins for their servers.
$(VENV)/.vendor-models: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable '.[vendor-models]'
	touch $@

# It needs chromium and npm on PATH. axe-core is the accessibility check.
test-browser: install
	npm install --silent --no-save --prefix .cache/axe axe-core@4.14.1
	$(BIN)/pytest --quiet -m browser tests/web

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python -m tests.cli.reference

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Retrains the local reader in place, in three hours or more on one core. See docs/model-card.md.
# `make train TRAIN_OPTIONS=--trial` only checks that every step runs.
TRAIN_VENV ?= .venv-train

.PHONY: train
train: $(TRAIN_VENV)/.installed
	$(TRAIN_VENV)/bin/python -m deal_agent.training $(TRAIN_OPTIONS)

$(TRAIN_VENV)/.installed: pyproject.toml constraints.txt
	test -x $(TRAIN_VENV)/bin/python || $(PYTHON) -m venv $(TRAIN_VENV)
	$(TRAIN_VENV)/bin/python -m pip install --quiet --constraint constraints.txt --editable . \
		torch==2.13.0 onnx==1.24.0 scikit-learn==1.9.1
	touch $@

# Not in CI: it compiles llama.cpp and downloads a language model.
MODEL ?= HuggingFaceTB/SmolLM3-3B
MODEL_VENV ?= .venv-real-model

.PHONY: real-model
real-model: install $(MODEL_VENV)/.installed
	$(BIN)/python -m evals.real_model $(MODEL_VENV) $(MODEL) $(ARGS)

$(MODEL_VENV)/.installed:
	test -x $(MODEL_VENV)/bin/python || $(PYTHON) -m venv $(MODEL_VENV)
	CMAKE_ARGS=-DLLAVA_BUILD=OFF $(MODEL_VENV)/bin/python -m pip install --quiet \
		'llama-cpp-python[server]==0.3.38' gguf huggingface-hub safetensors
	touch $@
