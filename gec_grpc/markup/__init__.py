"""Takes the prose out of a marked-up document, and puts its corrections back."""
