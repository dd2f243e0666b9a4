"""The prose of LanguageTool's annotated text, whose sender has already told it from the markup."""

from itertools import accumulate

import msgspec

from gec_grpc.errors import InvalidArgumentError
from gec_grpc.markup.prose import Prose
from gec_grpc.markup.writer import ProseWriter


class _Annotation(msgspec.Struct, rename="camel"):
    text: str = ""
    markup: str = ""
    interpret_as: str = ""


class _Data(msgspec.Struct):
    text: str = ""
    annotation: list[_Annotation] = []


def read_annotated(data: str) -> Prose:
    try:
        parsed = msgspec.json.decode(data, type=_Data)
    except msgspec.DecodeError as error:
        raise InvalidArgumentError(f"data is not annotated text in JSON: {error}") from None
    annotations = parsed.annotation or [_Annotation(parsed.text)]
    if any(one.text and one.markup for one in annotations):
        raise InvalidArgumentError("an annotation has either text or markup, not both")
    written = [one.text or one.markup for one in annotations]
    writer = ProseWriter("".join(written))
    for one, text, end in zip(annotations, written, accumulate(map(len, written)), strict=True):
        if one.text:
            writer.copy(end - len(text), end)
        else:
            writer.stand_in(one.interpret_as, end - len(text), end)
    return writer.finish()
