"""The words that American and British English spell differently."""

import json
import re
from pathlib import Path

from hunspell import Hunspell

from lexicon_build.dictionaries import Zipf

# From British spellings to American ones. A pair counts only if the dictionaries agree with it.
RESPELLINGS = (
    (r"(?<=\w\w)our", "or"), (r"re(?=s?$)", "er"), (r"red$", "ered"),
    (r"(?<=[iy])s(?=e|ing|a[tb])", "z"),
    (r"ll(?=[eio])", "l"), (r"(?<=[ioa])l(?=s?$|ment|ful)", "ll"), (r"ence", "ense"),
    (r"[ao]e(?=\w\w)", "e"), (r"ogue", "og"), (r"mme(?=s?$)", "m"), (r"(?<=m)ou(?=l|st)", "o"),
    (r"^scep", "skep"), (r"ise(?=[ds]?$)", "ice"), (r"ium$", "um"), (r"ellery", "elry"),
    (r"^grey", "gray"), (r"^(t|p)y(?=re|j)", lambda m: {"t": "ti", "p": "pa"}[m[1]]),
    (r"que(?=s?$)", "ck"), (r"plough", "plow"), (r"^cosy", "cozy"), (r"oeuvre", "euver"),
)  # fmt: skip


def write_regional(
    folder: Path, zipf: Zipf, accepted: set[str], british: Hunspell, american: Hunspell
) -> None:
    """For each region, the other's spellings that its dictionary lacks, with its own."""
    respelt = {"us": {}, "gb": {}}
    for word in [word for word in zipf if word in accepted]:
        for pattern, replacement in RESPELLINGS:
            other = re.sub(pattern, replacement, word)
            # Two spellings of a word are about as common; "poling" and "polling" are two words.
            is_pair = (
                len(word) > 3 and other != word and -0.8 < zipf.get(other, 0) - zipf[word] < 1.6
            )
            if is_pair and british.spell(word) and american.spell(other):
                if not american.spell(word):
                    respelt["us"][word] = other
                if not british.spell(other):
                    respelt["gb"].setdefault(other, word)
    (folder / "regional.json").write_text(json.dumps(respelt), encoding="utf-8")
