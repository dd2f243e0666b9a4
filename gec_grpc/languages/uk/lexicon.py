"""The Ukrainian lexicon, as the tagger sees it."""

from gec_grpc.languages.lexicon import Lexicon
from gec_grpc.languages.uk import dictionary, features, morphology

LEXICON = Lexicon(
    lemmas=morphology.lemmas,
    inflections=morphology.inflections,
    describe=features.describe,
    is_spelled=dictionary.is_spelled,
    alternations=(("в", "у"), ("у", "в"), ("і", "й"), ("й", "і")),
)
