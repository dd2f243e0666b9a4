"""Spells out every form in a Hunspell dictionary that has only suffixes, as Ukrainian's has."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import dawg

# The rules that drop one ending on one condition, as the endings that they add.
Rules = dict[tuple[str, str], list[str]]


def write_forms(folder: Path, source: Path) -> set[str]:
    folder.mkdir(exist_ok=True)
    shutil.copyfile(source.with_suffix(".license"), folder / f"{source.name}.license")
    rules = _rules_by_flag(source.with_suffix(".aff").read_text(encoding="utf-8"))
    stems: defaultdict[str, list[str]] = defaultdict(list)
    forms = set()
    for line in source.with_suffix(".dic").read_text(encoding="utf-8").splitlines()[1:]:
        stem, _, flags = line.partition("/")
        forms.add(stem)
        for flag in flags:
            stems[flag].append(stem)
    for flag, own in stems.items():
        forms.update(_inflected(own, rules[flag]))
    # A word with a capital inside may be written all in capitals.
    shouted = [form.upper() for form in forms if not form[1:].islower()]
    dawg.CompletionDAWG([*forms, *shouted]).save(str(folder / "forms.dawg"))
    return forms


def _rules_by_flag(affixes: str) -> defaultdict[str, Rules]:
    rules: defaultdict[str, Rules] = defaultdict(lambda: defaultdict(list))
    for flag, *parts, condition in re.findall(r"^SFX (\S) (\S+) (\S+) (\S+)", affixes, re.M):
        old, new = ("" if part == "0" else part for part in parts)
        rules[flag][old, condition].append(new)
    return rules


def _inflected(stems: list[str], rules: Rules) -> Iterator[str]:
    lines = "\n".join(stem[::-1] for stem in stems)
    for (old, condition), endings in rules.items():
        # Backwards, an ending is the start of a line, which is quick to find.
        letters = re.findall(r"\[.*?\]|.", condition)[::-1]
        backwards = "".join(c if c[0] in "[." else re.escape(c) for c in letters).replace(
            "[^", "[^\n"
        )
        found = re.findall(rf"\n(?={backwards}){re.escape(old[::-1])}(.+)", f"\n{lines}")
        yield from (root + new for root in (one[::-1] for one in found) for new in endings)
