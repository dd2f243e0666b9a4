"""English, as far as a decoder needs it."""
