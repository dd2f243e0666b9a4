"""Narrows a profile to each language that it serves, with that language's model folders."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.rulebook import language_of_rules
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.languages.registry import DEFAULT_LANGUAGE, LANGUAGES, find_language
from gec_grpc.tagging.manifest import read_manifest


def by_language(
    name: str, profile: Profile, settings: Settings
) -> Iterator[tuple[Language, Profile]]:
    """A folder's name is empty where the language has no such model."""
    if profile.decoder and "decoder" not in profile.stages:
        raise ConfigError(f'profile {name} names a decoder, so add "decoder" to its stages')
    named_taggers = [folder for folder in (profile.tagger, settings.tagger) if folder]
    taggers = [(find_language(read_manifest(Path(one)).language), one) for one in named_taggers]
    named = profile.decoder or (settings.decoder if "decoder" in profile.stages else "")
    decoders = (
        [(find_language(read_decoder_manifest(Path(named)).language), named)] if named else []
    )
    # A profile that is built round its own decoder serves that decoder's language alone.
    languages = [decoders[0][0]] if profile.decoder else list(LANGUAGES.values())
    if profile.tagger and taggers[0][0] not in languages:
        raise ConfigError(f"{profile.tagger} is a model for {taggers[0][0].code!r}")
    home = languages[0] if profile.decoder else DEFAULT_LANGUAGE

    def folder(kind: str, found: list[tuple[Language, str]], language: Language) -> str:
        shipped = SHIPPED_MODELS / f"{language.code}-{kind}"
        own = (one for owner, one in found if owner is language)
        return next(own, str(shipped) if shipped.exists() else "")

    def entry(given: str, found: list[tuple[Language, str]], language: Language) -> str:
        return given if language is (found[0][0] if found else home) else ""

    for language in languages:
        rule_files = (
            p for p in profile.rule_files if (language_of_rules(p) or home.code) == language.code
        )
        yield (
            language,
            structs.replace(
                profile,
                tagger=folder("tagger", taggers, language),
                decoder=folder("decoder", decoders, language),
                triton_tagger=entry(profile.triton_tagger, taggers, language),
                triton_decoder=entry(profile.triton_decoder, decoders, language),
                rule_files=tuple(rule_files),
            ),
        )
