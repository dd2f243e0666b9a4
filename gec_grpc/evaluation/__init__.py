"""Scores of the served pipeline on a corpus."""
