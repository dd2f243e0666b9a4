"""Training recipes. The only package that imports torch or transformers."""
