"""Ukrainian spelling, and word frequencies."""

from pathlib import Path

from gec_grpc.languages.dictionary import Dictionary

DICTIONARY = Dictionary(Path(__file__).with_name("lexicons"), "uk_UA")
is_spelled, zipf = DICTIONARY.is_spelled, DICTIONARY.zipf
