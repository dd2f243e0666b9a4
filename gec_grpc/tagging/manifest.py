"""The manifest that describes a model folder."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from gec_grpc.config import CategoryName, read_text
from gec_grpc.errors import ConfigError

SHIPPED_MODELS = Path(__file__).parents[1] / "models"
MANIFEST_FILE = "manifest.json"
Threshold = Annotated[float, Meta(gt=0, lt=1)]


class Manifest(Struct, frozen=True, kw_only=True):
    format: Literal[2] = 2
    kind: Literal["tagger"] = "tagger"
    language: str
    version: str
    threshold: Threshold = 0.5
    # For the categories that have one of their own.
    thresholds: dict[CategoryName, Threshold] = {}
    # The chooser's weights, by feature.
    weights: dict[str, float] = {}
    rounds: Annotated[int, Meta(ge=1, le=5)] = 3
    base_model: str = ""
    licence: str = ""
    data: tuple[str, ...] = ()
    scores: dict[str, float] = {}


class _Calibration(Struct):
    """Format 1 calibrated the tagger alone."""

    slope: float = 1.0
    intercept: float = 0.0
    offsets: dict[str, float] = {}


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    old = msgspec.convert(stored.get("calibration", {}), _Calibration)
    weights = {"tagger": old.intercept, "tagger odds": old.slope - 1}
    weights |= {f"tagger {rule_id}": offset for rule_id, offset in old.offsets.items()}
    return {"rounds": 2} | stored | {"format": 2, "weights": weights}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        stored = msgspec.json.decode(read_text(path), type=dict[str, Any])
        is_old = stored.get("format", 1) == 1
        return msgspec.convert(_from_format_1(stored) if is_old else stored, Manifest)
    except msgspec.DecodeError as error:
        raise ConfigError(f"{path}: {error}") from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    encoded = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / MANIFEST_FILE).write_bytes(encoded + b"\n")
