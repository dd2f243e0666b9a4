"""One package per language."""
