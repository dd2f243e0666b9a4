"""Makes the lexicons that hatch_build.py puts into the package."""
