"""Finds what is not prose: URLs, addresses, paths, code, placeholders, hashtags and mentions."""

import re
from collections.abc import Iterable

from gec_grpc.text.edits import merge_spans
from gec_grpc.text.tokens import Span

# Every alternative is bounded or starts at the edge of a run, which keeps the search linear.
_PROTECTED = re.compile(
    r"""
      ^[ ]{0,3}(?P<fence>```|~~~)[^`\n]*\n(?s:.*?)(?:^[ ]{0,3}(?P=fence)|\Z)
    | (?P<ticks>`{1,3})[^`\n]{1,500}(?P=ticks)
    | \$?\{\{[^{}\n]{0,200}\}\} | \$?\{[^{}\n]{0,200}\}
    | </?[A-Za-z!][^<>\n]{0,500}> | <\w{1,50}> | &\#?\w{1,12};
    | %(?:\d{1,3}\$|\(\w{1,50}\))?[-+0\#]?\d{0,3}(?:\.\d{1,3})?l{0,2}[A-Za-z@]\b | %\w{1,50}%
    | (?<!\w)(?:[\#@]\w[\w'-]* | \$[^\W\d]\w* | --?[A-Za-z][\w-]*)
    | (?<![\w'-])\w[\w']*-[ ]?\n[ ]*\w[\w']*  # a word broken across lines
    | (?<![^\s(\[«“„"])[:;]-?[()DPp3]+(?!\w)
    | (?<![^\s(\[«“„"])(?=[^\s(\[«“„"])(?=
          [^\s(\[«“„"]*?(?:
              :// | \w@\w | \\ | \w_ | _\w | \w::\w | \w=\w | [A-Za-z]\(
            | \w\.[a-z][a-z0-9]{1,9}\b | \w\.укр\b | [A-Za-z]/\w | \w/[A-Za-z]
          )
          | (?:~|\.{1,2})?/\w | www\. | mailto: | \.[A-Za-z]
      )(?P<run>[^\s«»“”„"]+)
    """,
    re.VERBOSE | re.MULTILINE,
)
# Each of those has one of these, which are far quicker to search for.
_SUSPECT = re.compile(
    r"[`~{<&%#@$\\_/=]|[:;]\S|\.(?:[A-Za-z]|укр|(?<=www.))"
    r"|-(?: ?\n|[A-Za-z](?<!\w..))|\((?<=[A-Za-z].)"
)
_TRAILING = ".,;:!?…"
_GLUED = re.compile(r"(?:['-]?\w)+")
_MAX_GLUED = 64


def find_protected(text: str) -> list[Span]:
    """Sorted, disjoint spans."""
    if not _SUSPECT.search(text):
        return []
    spans = []
    for match in _PROTECTED.finditer(text):
        start, end = match.span()
        if run := match["run"]:
            run = run.rstrip(_TRAILING)
            if run.count(")") > run.count("("):
                run = run.removesuffix(")")
            end = start + len(run)
        spans.append((start, end))
    return spans


def widen_to_words(text: str, spans: Iterable[Span]) -> list[Span]:
    """Add the letters glued to each span: alone, they would look like a misspelt word."""
    widened = []
    for start, end in spans:
        before = _GLUED.match(text[max(start - _MAX_GLUED, 0) : start][::-1])
        after = _GLUED.match(text, end, end + _MAX_GLUED)
        widened.append((start - (before.end() if before else 0), after.end() if after else end))
    return merge_spans(widened)
