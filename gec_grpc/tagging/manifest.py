"""The manifest that describes a model folder."""

import math
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from gec_grpc.config import read_text
from gec_grpc.errors import ConfigError

SHIPPED_MODELS = Path(__file__).parents[1] / "models"
MANIFEST_FILE = "manifest.json"


class Calibration(Struct, frozen=True):
    """Turns a tag's log-odds into the chance that its edit is right."""

    slope: float = 1.0
    intercept: float = 0.0
    # Added to the intercept, by rule id: the model is surer of some kinds than it should be.
    offsets: dict[str, float] = {}

    def confidence(self, probability: float, rule_id: str) -> float:
        log_odds = math.log(probability / max(1 - probability, 1e-6))
        logit = self.slope * log_odds + self.intercept + self.offsets.get(rule_id, 0)
        return 1 / (1 + math.exp(-logit))


class Manifest(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    kind: Literal["tagger"] = "tagger"
    language: str
    version: str
    threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    calibration: Calibration = field(default_factory=Calibration)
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
