"""Language-neutral text handling: tokens, edits, offsets and alignment."""
