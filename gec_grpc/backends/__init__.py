"""Where models run.

Triton loads all of it but `triton.py`, on Python 3.11 or 3.12 and NumPy 1. So that code uses
nothing newer, and nothing else of the package but `errors`.
"""
