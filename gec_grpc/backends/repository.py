"""Where a version in Triton's model repository keeps its model folder."""

from pathlib import Path

SHIPPED_MODELS = Path(__file__).parents[1] / "models"


def weights_of(version: Path) -> Path:
    """Its `weights` folder, or else the shipped model of the entry's name."""
    own, shipped = version / "weights", SHIPPED_MODELS / version.parent.name
    return shipped if shipped.exists() and not own.exists() else own
