.PHONY: test test-deploy lint lint-proto proto benchmark gpu

test:
	python -m pytest

# It needs the programs of scripts/install_tools.sh.
test-deploy:
	python -m pytest tests/deploy

# mypy needs the train extra.
lint:
	ruff check .
	ruff format --check .
	mypy
	lint-imports

lint-proto:
	buf lint
	buf breaking --against proto/released.binpb

# What it adds is protected from then on.
proto: lint-proto
	scripts/generate_proto.sh
	buf build --exclude-source-info --output proto/released.binpb

benchmark:
	python -m loadtests.benchmark

# Both skip where there is no GPU.
gpu:
	python -m pytest tests/test_gpu.py
	python -m loadtests.decoders
