.PHONY: test lint proto benchmark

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
