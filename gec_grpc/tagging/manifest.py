"""The manifest that describes a model folder."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from gec_grpc.config import read_text
from gec_grpc.errors import ConfigError

SHIPPED_MODELS = Path(__file__).parents[1] / "models"
MANIFEST_FILE = "manifest.json"


class Manifest(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    kind: Literal["tagger"] = "tagger"
    language: str
    version: str
    threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    # The slope and the intercept that turn a tag's log-odds into those of being right.
    calibration: tuple[float, float] = (1.0, 0.0)
    rounds: Annotated[int, Meta(ge=1, le=5)] = 2
    base_model: str = ""
    licence: str = ""
    data: tuple[str, ...] = ()
    scores: dict[str, float] = {}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        return msgspec.json.decode(read_text(path), type=Manifest)
    except msgspec.DecodeError as error:
        raise ConfigError(f"{path}: {error}") from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    encoded = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / MANIFEST_FILE).write_bytes(encoded + b"\n")
