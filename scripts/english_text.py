"""Writes clean English, a sentence a line, from the freely licensed corpora of NLTK's data.

Usage: python scripts/english_text.py NLTK_DATA/corpora OUTPUT_FOLDER
"""

import html
import re
import sys
from pathlib import Path

from gec_grpc.evaluation.corpus import detokenize
from gec_grpc.languages.en.dictionary import is_spelled

# Quotation marks lose their sides in tokenised text.
PLAIN = re.compile(r"[A-Z][\w ,;:'$%.-]{15,220}[a-z\d][.?!]", re.ASCII)


def texts(folder, pattern):
    return (path.read_text(errors="replace") for path in sorted(folder.glob(pattern)))


def framenet(corpora):
    for text in texts(corpora, "framenet_v17/lu/*.xml"):
        yield from map(html.unescape, re.findall(r"<text>([^<]*)", text))


def masc(corpora):
    for text in texts(corpora, "masc_tagged/written/*.txt"):
        yield from re.sub(r"_[^\s_]+(?=\s)", "", text).splitlines()


def europarl(corpora):
    for text in texts(corpora, "europarl_raw/english/*.en"):
        yield from text.replace(" ' s ", " 's ").splitlines()


def wordnet(corpora):
    for text in texts(corpora, "wordnet/data.*"):
        for example in re.findall(r'"((?:[A-Z]|(?:s?he|they|we|you|it) )[^"\n]*[a-z])"', text):
            yield f"{example[0].upper()}{example[1:]}."


def is_clean(sentence):
    words = re.findall(r"\b[a-z]+\b(?!')", sentence)
    is_plain = PLAIN.fullmatch(sentence) and not re.search(r" ['-]|' |\.\.", sentence)
    return is_plain and len(words) > 2 and all(map(is_spelled, words))


def main():
    corpora, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    for read in (framenet, masc, europarl, wordnet):
        # FrameNet's tokeniser cuts "cannot" in two.
        joined = (detokenize(line).replace("can not", "cannot") for line in read(corpora))
        sentences = dict.fromkeys(filter(is_clean, joined))
        (output / f"{read.__name__}.txt").write_text("".join(f"{one}\n" for one in sentences))


if __name__ == "__main__":
    main()
