"""Puts dictionaries, word frequencies and English paradigms into the package as it is built."""

import shutil
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatch loads this file by its path, and leaves its folder off the import path.
sys.path.append(str(Path(__file__).parent))
from lexicon_build.dictionaries import (
    AMERICAN,
    BRITISH,
    UKRAINIAN,
    copy_dictionary,
    located,
    write_words,
)
from lexicon_build.forms import write_forms
from lexicon_build.paradigms import write_paradigms
from lexicon_build.regional import write_regional


class LexiconHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folders = {code: f"gec_grpc/languages/{code}/lexicons" for code in ("uk", "en")}
        ukrainian, english = (Path(self.root, folder) for folder in folders.values())
        # An earlier build's files would go into the wheel.
        shutil.rmtree(ukrainian, ignore_errors=True)
        forms = write_forms(ukrainian, located(*UKRAINIAN))
        write_words(ukrainian, "uk", r"[а-ґ].*", forms.__contains__)
        british, american = (copy_dictionary(english, *one) for one in (BRITISH, AMERICAN))
        zipf, accepted = write_words(
            english, "en", r"[a-z][a-z']*", lambda word: british.spell(word) or american.spell(word)
        )
        write_regional(english, zipf, accepted, british, american)
        write_paradigms(english, zipf, accepted)
        build_data["artifacts"] += [f"/{folder}/" for folder in folders.values()]
