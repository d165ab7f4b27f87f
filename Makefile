PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
STUBS ?= shared
OUT ?= build/story-gan
MINUTES ?= 20

.PHONY: run test lint protos check-protos constraints story-gan

run: $(INSTALLED)
	$(BIN)/taletorium serve

test: lint
	scripts/install_test_tools.sh
	$(BIN)/pytest

lint: $(INSTALLED) check-protos
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@

protos:
	PATH="$(BIN):$$PATH" python -m grpc_tools.protoc -Iprotos --python_out=$(STUBS) --mypy_out=quiet:$(STUBS) \
		--grpc_python_out=$(STUBS) --mypy_grpc_out=quiet:$(STUBS) protos/taletorium/v1/*.proto
	PATH="$(BIN):$$PATH" python -m grpc_tools.protoc -Iprotos --connectrpc_out=protobuf=google:$(STUBS) \
		protos/taletorium/v1/tale.proto
	$(if $(filter shared,$(STUBS)),PATH="$(BIN):$$PATH" python scripts/build_reference.py)

check-protos: $(INSTALLED)
	$(BIN)/buf lint protos
	$(BIN)/buf format --diff --exit-code protos
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(MAKE) --silent protos STUBS="$$fresh" && \
		{ diff -r -q -x __pycache__ -x __init__.py "$$fresh/taletorium/v1" shared/taletorium/v1 || \
		{ echo "The committed stubs are stale: run 'make protos'."; exit 1; }; }

constraints: $(INSTALLED)
	$(BIN)/pip list --format freeze --exclude-editable --exclude pip --exclude setuptools > constraints.txt

story-gan: $(INSTALLED)
	$(if $(DATA),,$(error Give DATA, the folder of Abstract Scenes or Pororo-SV))
	$(BIN)/taletorium train story-gan --data "$(DATA)" --out "$(OUT)" --minutes $(MINUTES)
	$(BIN)/taletorium eval story-gan --data "$(DATA)" --weights "$(OUT)" --out "$(OUT)"
