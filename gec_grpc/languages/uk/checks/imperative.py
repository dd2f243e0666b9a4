"""The first person plural of the imperative."""

from collections.abc import Iterator

from gec_grpc.languages.uk.morphology import inflections, readings
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import match_case


def let_us(passage: Passage) -> Iterator[Finding]:
    """Ukrainian says in one word, "подумаймо", what Russian says in two: "давайте подумаємо"."""
    if "давайте" not in passage.vocabulary:
        return
    for index, word in enumerate(passage.words):
        verb = passage.word(index + 1)
        # A compound future has no imperative, nor have the verbs in -вісти.
        if word != "давайте" or verb == "будемо" or verb.endswith("вімо"):
            continue
        is_future = any(reading.grammar.slot == "futr.1per.plur" for reading in readings(verb))
        if is_future and (new := inflections(verb).get("impr.1per.plur")):
            first, last = passage.tokens[index : index + 2]
            yield Finding(first.start, last.end, match_case(new, first.text))
