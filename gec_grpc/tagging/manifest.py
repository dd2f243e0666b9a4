"""The manifest that describes a model folder."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from gec_grpc.config import CategoryName, read_text
from gec_grpc.errors import ConfigError

MANIFEST_FILE = "manifest.json"
Threshold = Annotated[float, Meta(gt=0, lt=1)]


class Calibration(Struct, frozen=True, kw_only=True):
    """What the chooser knows."""

    threshold: Threshold = 0.5
    # For the categories that have one of their own.
    thresholds: dict[CategoryName, Threshold] = {}
    # By feature.
    weights: dict[str, float] = {}
    scores: dict[str, float] = {}


class Manifest(Calibration, frozen=True, kw_only=True):
    format: Literal[2] = 2
    kind: Literal["tagger"] = "tagger"
    language: str
    version: str
    # The digest of the tokeniser and tags that it was trained with. Older folders have none.
    vocabulary: str = ""
    rounds: Annotated[int, Meta(ge=1, le=5)] = 3
    base_model: str = ""
    licence: str = ""
    data: tuple[str, ...] = ()


class _OldCalibration(Struct):
    """Format 1 calibrated the tagger alone."""

    slope: float = 1.0
    intercept: float = 0.0
    offsets: dict[str, float] = {}


def _from_format_1(folder: Path, stored: dict[str, Any]) -> dict[str, Any]:
    old = convert_stored(folder, stored.get("calibration", {}), _OldCalibration)
    weights = {"tagger": old.intercept, "tagger odds": old.slope - 1}
    weights |= {f"tagger {rule_id}": offset for rule_id, offset in old.offsets.items()}
    return {"rounds": 2} | stored | {"format": 2, "weights": weights}


def read_manifest(folder: Path) -> Manifest:
    stored = read_stored(folder)
    is_old = stored.get("format", 1) == 1
    return convert_stored(folder, _from_format_1(folder, stored) if is_old else stored, Manifest)


def read_stored(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST_FILE
    try:
        return msgspec.json.decode(read_text(path), type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise ConfigError(f"{path}: {error}") from None


def convert_stored[T](folder: Path, stored: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(stored, kind)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{folder / MANIFEST_FILE}: {error}") from None


def megabytes_of(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def write_manifest(folder: Path, manifest: Struct) -> None:
    encoded = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / MANIFEST_FILE).write_bytes(encoded + b"\n")
