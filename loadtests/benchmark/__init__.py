"""The speed benchmark. docs/benchmarks.md has the method."""
