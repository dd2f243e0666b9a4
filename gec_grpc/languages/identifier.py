"""Statistical language identification. It errs on short text, so callers need other evidence."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

UNDETERMINED = "und"
_LANGUAGES = ("uk", "ru", "be", "bg", "en", "pl", "de", "fr", "es", "it", "cs", "ro")
_SAMPLE = 400


@cache
def _identifier() -> LanguageIdentifier:
    full = LanguageIdentifier.from_model_file(MODEL_FILE)
    full.set_languages(_LANGUAGES)
    # A copy, because the original still holds 28 MB of weights for the other languages.
    return LanguageIdentifier(
        full.nb_ptc,
        full.nb_pc,
        full.nb_classes,
        full.tk_nextmove,
        full.tk_output,
        tk_row=full.tk_row,
    )


def guess_language(text: str) -> str:
    return str(_identifier().classify(text[:_SAMPLE].lower())[0])
