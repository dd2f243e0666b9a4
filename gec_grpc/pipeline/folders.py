"""Narrows a profile to each language that it serves, with that language's model folders."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.rulebook import language_of_rules
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.languages.registry import DEFAULT_LANGUAGE, LANGUAGES, find_language
from gec_grpc.tagging.manifest import read_manifest


class _Named(NamedTuple):
    language: Language
    folder: str


def by_language(
    name: str, profile: Profile, settings: Settings
) -> Iterator[tuple[Language, Profile]]:
    """A folder's name is empty where the language has no such model."""
    has_decoder = "decoder" in profile.stages
    if profile.decoder and not has_decoder:
        raise ConfigError(f'profile {name} names a decoder, so add "decoder" to its stages')
    taggers = _named(read_manifest, profile.tagger, settings.tagger)
    decoders = _named(
        read_decoder_manifest, profile.decoder or (settings.decoder if has_decoder else "")
    )
    # A profile that is built round its own decoder serves that decoder's language alone.
    home = decoders[0].language if profile.decoder else DEFAULT_LANGUAGE
    languages = [home] if profile.decoder else [*LANGUAGES.values()]
    if profile.tagger and taggers[0].language not in languages:
        raise ConfigError(f"{profile.tagger} is a model for {taggers[0].language.code!r}")

    def entry(given: str, named: list[_Named], language: Language) -> str:
        """An entry in Triton goes with the folder that was named."""
        return given if language is (named[0].language if named else home) else ""

    rule_codes = {path: language_of_rules(path) or home.code for path in profile.rule_files}
    for language in languages:
        narrowed = structs.replace(
            profile,
            tagger=_folder("tagger", taggers, language),
            decoder=_folder("decoder", decoders, language),
            triton_tagger=entry(profile.triton_tagger, taggers, language),
            triton_decoder=entry(profile.triton_decoder, decoders, language),
            rule_files=tuple(path for path, code in rule_codes.items() if code == language.code),
        )
        yield language, narrowed


def _named(read: Callable[[Path], Any], *folders: str) -> list[_Named]:
    return [_Named(find_language(read(Path(one)).language), one) for one in folders if one]


def _folder(kind: str, named: list[_Named], language: Language) -> str:
    shipped = SHIPPED_MODELS / f"{language.code}-{kind}"
    own = (one.folder for one in named if one.language is language)
    return next(own, str(shipped) if shipped.exists() else "")
