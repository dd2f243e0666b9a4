.PHONY: test lint proto benchmark gpu

test:
	python -m pytest

# mypy needs the train extra.
lint:
	ruff check .
	ruff format --check .
	mypy
	lint-imports

proto:
	scripts/generate_proto.sh

benchmark:
	python -m loadtests.benchmark

# Both skip where there is no GPU.
gpu:
	python -m pytest tests/test_gpu.py
	python -m loadtests.decoders
