"""English paradigms, from LemmInflect."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import dawg
from lemminflect import getAllInflections

from lexicon_build.dictionaries import Zipf

SLOTS = {
    "NOUN": ("NN", "NNS"),
    "VERB": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    "ADJ": ("JJ", "JJR", "JJS", "RB"),
}
BE = "VB=be VBP=are VBZ=is VBD=was VBN=been VBG=being VBP1=am VBDP=were"
# LemmInflect knows these as nouns or verbs, which they hardly ever are.
NOT_INFLECTED = re.compile(
    r".|an?|as|at|in|if|is|it|he|me|no|of|on|or|so|to|up|us|we|and|are|but|can|may|out|off|why|who|"
    r"the|she|her|his|not|now|one|two|while|will|must|might|there|then|here|over|even|more|most|"
    r"much|many|some|such|other|else|down|very|only|just|well|yes|all|few|till|still|be|being|ha|wa"
)
# A word is hardly a verb if its past and its participle are so much rarer than it, in Zipf units.
RARE_VERB = 2.2


def write_paradigms(folder: Path, zipf: Zipf, accepted: set[str]) -> None:
    """Each form's line holds its paradigms, the likeliest first, with a bar between them."""
    found = defaultdict(list)
    for lemma in [word for word in zipf if word in accepted and not NOT_INFLECTED.fullmatch(word)]:
        covered = set()
        for part, forms in paradigms(lemma, zipf, accepted):
            if (weight := likelihood(part, forms, zipf)) is not None:
                text = " ".join(f"{slot}={form}" for slot, form in forms.items())
                for form in {form for form in forms.values() if (part, form) not in covered}:
                    found[form].append((weight, text))
                    covered.add((part, form))
    found |= {cell.partition("=")[2]: [(0, BE)] for cell in BE.split()}
    lines = {form: "|".join(text for _, text in sorted(own)[::-1]) for form, own in found.items()}
    numbers = {line: number for number, line in enumerate(sorted(set(lines.values())))}
    (folder / "paradigms.txt").write_text("\n".join(numbers), encoding="utf-8")
    index = dawg.IntDAWG({form: numbers[line] for form, line in lines.items()})
    index.save(str(folder / "paradigms.dawg"))


def paradigms(lemma: str, zipf: Zipf, accepted: set[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """A verb may have two, as in "traveled" and "travelled"."""
    listed = getAllInflections(lemma)
    listed.setdefault("VBN", listed.get("VBD", ()))
    adverb = re.sub(r"y$", "i", re.sub(r"(?<=b)le$", "", lemma)) + "ly"
    listed["RB"] = [adverb] if zipf.get(adverb, 0) > 2.5 else []
    # A noun that is its own plural has no form to get wrong.
    listed["NNS"] = [form for form in listed.get("NNS", ()) if form != lemma]
    for part, slots in SLOTS.items():
        if slots[0] in listed:
            options = {s: [form for form in listed.get(s, ()) if form in accepted] for s in slots}
            for choice in (0, -1) if part == "VERB" else (0,):
                yield part, {slot: forms[choice] for slot, forms in options.items() if forms}


def likelihood(part: str, forms: dict[str, str], zipf: Zipf) -> float | None:
    """About how often the lemma is this part of speech, in Zipf units; None for hardly ever."""
    lemma = forms.get(SLOTS[part][0])
    if lemma is None:
        return None
    own = zipf[lemma]
    if part == "VERB":
        used = max(zipf[forms.get(slot, "")] for slot in ("VBD", "VBG"))
        return None if used < own - RARE_VERB else min(used, own) + 0.35
    if part == "ADJ":
        return own + 0.05 if len(forms) > 1 else own - 0.5
    return min(own, max(zipf[forms.get("NNS", "")] + 0.45, own - 0.6))
