"""Trains and imports encoder-decoders."""
