"""A digest of the files that tell what a model's inputs and outputs mean."""

import hashlib
import json
from pathlib import Path

_FILES = ("pieces.model", "tokenizer.json", "words.json")


def vocabulary_digest(folder: Path) -> str:
    """It covers the tokeniser and the tags. How their JSON was saved makes no difference."""
    digest = hashlib.sha256()
    for path in filter(Path.exists, map(folder.joinpath, _FILES)):
        content = path.read_bytes()
        if path.suffix == ".json":
            content = json.dumps(json.loads(content)).encode()
        digest.update(content)
    return digest.hexdigest()[:16]
