"""The languages, by their codes."""

from gec_grpc.errors import ConfigError
from gec_grpc.languages.en.language import ENGLISH
from gec_grpc.languages.language import Language
from gec_grpc.languages.uk.language import UKRAINIAN

DEFAULT_LANGUAGE = UKRAINIAN
LANGUAGES = {language.code: language for language in (UKRAINIAN, ENGLISH)}


def find_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise ConfigError(f"the language {code!r} is not supported; choose {', '.join(LANGUAGES)}")
    return LANGUAGES[code]
