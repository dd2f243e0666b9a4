"""Statistical language identification. It errs on short text, so callers need other evidence."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

_LANGUAGES = ("uk", "ru", "be", "bg", "en", "pl", "de", "fr", "es", "it", "cs", "ro")
_SAMPLE = 400


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(_LANGUAGES)
    return identifier


def guess_language(text: str) -> str:
    return str(_identifier().classify(text[:_SAMPLE].lower())[0])
