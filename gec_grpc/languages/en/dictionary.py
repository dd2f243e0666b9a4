"""American and British spelling, and word frequencies."""

from pathlib import Path

from gec_grpc.languages.dictionary import Dictionary

LEXICONS = Path(__file__).with_name("lexicons")
DICTIONARY = Dictionary(LEXICONS, "en_US", "en_GB")
zipf = DICTIONARY.zipf


def is_spelled(word: str) -> bool:
    # The American dictionary raises on a letter outside its encoding.
    return word.isascii() and DICTIONARY.is_spelled(word)
