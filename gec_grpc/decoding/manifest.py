"""The manifest that describes a decoder's folder."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from gec_grpc.config import Style
from gec_grpc.tagging.manifest import (
    Calibration,
    Manifest,
    convert_stored,
    read_manifest,
    read_stored,
)

Unit = Literal["sentence", "span"]


class Framing(Struct, frozen=True, kw_only=True):
    """How a model wants its input, and how its output starts."""

    # Whether it writes a whole sentence, or the replacement of a highlighted span.
    unit: Unit = "sentence"
    # The text before the input, for each style that it knows.
    prompts: dict[Style, str] = {}
    # Pieces, such as language codes.
    source_start: tuple[str, ...] = ()
    target_start: tuple[str, ...] = ()
    end: str = "</s>"
    unknown: str = "<unk>"
    max_pieces: int = 512


class DecoderManifest(Struct, frozen=True, kw_only=True):
    format: Literal[2] = 2
    kind: Literal["decoder"] = "decoder"
    language: str
    version: str
    # The digest of the tokeniser and tags that it was trained with. Older folders have none.
    vocabulary: str = ""
    family: str
    framing: Framing
    # Weights that add to the tagger's, for each style.
    calibrations: dict[Style, Calibration] = {}
    base_model: str = ""
    licence: str = ""
    data: tuple[str, ...] = ()


def read_decoder_manifest(folder: Path) -> DecoderManifest:
    return convert_stored(folder, read_stored(folder), DecoderManifest)


def read_any_manifest(folder: Path) -> Manifest | DecoderManifest:
    is_decoder = read_stored(folder).get("kind") == "decoder"
    return read_decoder_manifest(folder) if is_decoder else read_manifest(folder)
