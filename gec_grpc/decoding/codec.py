"""From text to a decoder's pieces, and back."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from gec_grpc.config import Style, read_text
from gec_grpc.decoding.manifest import Framing
from gec_grpc.tagging.vocabulary import WORD_START
from gec_grpc.text.sentences import Passage
from gec_grpc.text.tokens import Span

TOKENIZER_FILE = "tokenizer.json"
OPEN, CLOSE = "<span>", "</span>"
# All that a decoder writes for a span that is right, so it need not copy a rare word.
SAME = "<same>"
FLUENT = "<fluent>"
# A span is shown with this many tokens on each side.
_CONTEXT = 8


class Codec:
    def __init__(self, folder: Path, framing: Framing) -> None:
        self.framing = framing
        self._tokenizer = tokenizer = Tokenizer.from_str(read_text(folder / TOKENIZER_FILE))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self._special = {token.content for token in tokenizer.get_added_tokens_decoder().values()}
        self._starts = {
            style: [*framing.source_start, *self._split(prompt.rstrip())]
            for style, prompt in framing.prompts.items()
        }
        self.can_spell = lru_cache(maxsize=2_000)(self._survives)

    def sentence(self, text: str, style: Style) -> list[str]:
        space = " " if self.framing.prompts[style] else ""
        return [*self._starts[style], *self.pieces(space + text), self.framing.end]

    def highlighted(self, passage: Passage, span: Span, style: Style) -> list[str]:
        """`span` counts tokens."""
        tokens, (first, last) = passage.tokens, span
        cuts = max(first - _CONTEXT, 0), first, last, min(last + _CONTEXT, len(tokens))
        # Each part takes the space before it.
        ends = [tokens[cut - 1].end if cut else 0 for cut in cuts]
        before, inside, after = (self.pieces(passage.text[ends[i] : ends[i + 1]]) for i in range(3))
        return [*self._starts[style], *before, OPEN, *inside, CLOSE, *after, self.framing.end]

    def pieces(self, text: str) -> list[str]:
        """No text can spell a marker, or the end of the input."""
        pieces = [self.framing.unknown if p in self._special else p for p in self._split(text)]
        # SentencePiece would put a space before the comma that opens a part.
        is_glued = pieces[:1] == [WORD_START] and not (text[0].isalnum() or text[0].isspace())
        return pieces[is_glued:]

    def text(self, pieces: Sequence[str]) -> str:
        ids = (self._tokenizer.token_to_id(piece) for piece in pieces)
        return self._tokenizer.decode([i for i in ids if i is not None]).strip()

    def _split(self, text: str) -> list[str]:
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [self._tokenizer.id_to_token(i) or self.framing.unknown for i in ids]

    def _survives(self, token: str) -> bool:
        return self.text(self.pieces(token)) == token
