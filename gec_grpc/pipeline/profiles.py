"""Loads the stages and the models that each profile names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from msgspec import structs

from gec_grpc.api import DEFAULT_PROFILE, ModelInfo, RuleInfo
from gec_grpc.backends.repository import SHIPPED_MODELS
from gec_grpc.config import Profile, Settings, read_text
from gec_grpc.correctors.chooser import RAW, Chooser
from gec_grpc.correctors.decoder import Decoder
from gec_grpc.correctors.parser import Parser
from gec_grpc.correctors.reader import Reader
from gec_grpc.correctors.rulebook import Rule, load_rules
from gec_grpc.correctors.spelling import Speller
from gec_grpc.correctors.tagger import Tagger
from gec_grpc.decoding.manifest import read_decoder_manifest
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.pipeline.folders import by_language
from gec_grpc.pipeline.models import Models
from gec_grpc.tagging.manifest import Calibration, read_manifest
from gec_grpc.text.tokens import is_word, tokenize
from gec_grpc.text.view import normalize

_WITH_DECODER = Profile(stages=(*Profile().stages, "decoder"))
_BUILT_IN = {
    DEFAULT_PROFILE: Profile(),
    "thorough": _WITH_DECODER,
    "fluency": structs.replace(_WITH_DECODER, style="fluent"),
}
_UNCALIBRATED = Calibration(threshold=0.65)


@dataclass(frozen=True, eq=False)
class Pipeline:
    language: Language
    stages: tuple[str, ...]
    rule_infos: Mapping[str, RuleInfo]
    rules: tuple[Rule, ...]
    tree_rules: tuple[Rule, ...]
    speller: Speller | None
    allowed: frozenset[str]
    disabled: frozenset[str]
    # Whether a request fails when a model is unavailable.
    needs_every_stage: bool
    # The stages that the language has no model for.
    missing: tuple[str, ...] = ()
    parser: Parser | None = None
    tagger: Tagger | None = None
    decoder: Decoder | None = None
    chooser: Chooser = RAW
    models: tuple[ModelInfo, ...] = ()


def allowed_keys(entries: Iterable[str], language: Language) -> frozenset[str]:
    """The keys of every word in some allowed words or phrases."""
    tokens = tokenize(normalize("\n".join(entries)).text.lower())
    words = {token.text for token in tokens if is_word(token.text)}
    return frozenset(key for word in words for key in language.word_keys(word))


# For each profile, a pipeline for each language that it serves.
Pipelines = Mapping[str, Sequence[Pipeline]]


def load_pipelines(settings: Settings, models: Models, only: str | None = None) -> Pipelines:
    """If `only` names a profile, the others are left out."""
    rules_of = cache(load_rules)

    @cache
    def speller_of(language: Language) -> Speller:
        infos = {rule_id: rule.info for rule_id, rule in rules_of(language, ()).items()}
        return Speller(language, SHIPPED_MODELS / f"{language.code}-speller", infos)

    def load(language: Language, profile: Profile) -> Pipeline:
        stages, rules = profile.stages, rules_of(language, profile.rule_files)
        pipeline = Pipeline(
            language=language,
            stages=stages,
            rule_infos={rule_id: rule.info for rule_id, rule in rules.items()},
            rules=tuple(rule for rule in rules.values() if rule.checks and "rules" in stages),
            tree_rules=tuple(rule for rule in rules.values() if rule.tree_checks),
            speller=speller_of(language) if "spelling" in stages else None,
            allowed=allowed_keys(map(read_text, profile.word_lists), language),
            disabled=frozenset(profile.disabled_rules).intersection(rules),
            needs_every_stage=settings.on_triton_failure == "fail",
        )
        for stage, add in _MODEL_STAGES.items():
            if stage in stages:
                added = add(pipeline, profile, models)
                pipeline = added or replace(pipeline, missing=(*pipeline.missing, stage))
        return pipeline

    def load_all(name: str, profile: Profile) -> list[Pipeline]:
        loaded = [load(*narrowed) for narrowed in by_language(name, profile, settings)]
        if unknown := set(profile.disabled_rules).difference(*(one.disabled for one in loaded)):
            raise ConfigError(f"profile {name} disables an unknown rule: {min(unknown)}")
        if lacking := set(profile.stages).intersection(*(one.missing for one in loaded)):
            raise ConfigError(f"profile {name} has no model for the stage {min(lacking)}")
        return [one for one in loaded if set(one.stages) != set(one.missing)]

    profiles = _BUILT_IN | settings.profiles
    names = [only] if only and only in profiles else profiles
    return {name: load_all(name, profiles[name]) for name in names}


def _with_parser(pipeline: Pipeline, profile: Profile, models: Models) -> Pipeline | None:
    if not (profile.tagger and pipeline.tree_rules):
        return None
    folder = Path(profile.tagger)
    vocabulary, backend = models.tagger(folder, profile.triton_tagger, pipeline.language)
    if not vocabulary.relations:
        raise ConfigError(f"the syntax stage needs a parser, and {folder} has none")
    return replace(pipeline, parser=Parser(vocabulary, backend))


def _with_tagger(pipeline: Pipeline, profile: Profile, models: Models) -> Pipeline | None:
    if not profile.tagger:
        return None
    language, infos, folder = pipeline.language, pipeline.rule_infos, Path(profile.tagger)
    reader = Reader(language, *models.tagger(folder, profile.triton_tagger, language), infos)
    manifest = read_manifest(folder)
    chooser, unfixable = Chooser(manifest), infos[f"{language.code}.grammar.unfixable"]
    return replace(
        pipeline,
        tagger=Tagger(reader, chooser, pipeline.speller, manifest.rounds, unfixable),
        chooser=chooser,
        models=(ModelInfo(manifest.kind, language.code, manifest.version, manifest.threshold),),
    )


def _with_decoder(pipeline: Pipeline, profile: Profile, models: Models) -> Pipeline | None:
    if not profile.decoder:
        return None
    language, style, folder = pipeline.language, profile.style, Path(profile.decoder)
    manifest = read_decoder_manifest(folder)
    if style not in manifest.framing.prompts:
        raise ConfigError(f"the decoder in {folder} does not know the style {style!r}")
    if manifest.framing.unit == "span" and not pipeline.tagger:
        raise ConfigError(f"the decoder in {folder} rewrites spans, so it needs the tagger stage")
    codec, phrases, backend = models.decoder(folder, profile.triton_decoder)
    # What it learned is how to amend a tagger's confidences.
    learned = manifest.calibrations.get(style) if pipeline.tagger else None
    calibration = learned or _UNCALIBRATED
    decoder = Decoder(
        language,
        codec,
        backend,
        pipeline.chooser,
        pipeline.rule_infos,
        style,
        profile.beam,
        phrases if style == "fluent" else (),
        is_calibrated=bool(learned),
    )
    model = ModelInfo(manifest.kind, language.code, manifest.version, calibration.threshold)
    chooser = pipeline.chooser.amended(calibration)
    return replace(pipeline, decoder=decoder, chooser=chooser, models=(*pipeline.models, model))


_MODEL_STAGES = {"syntax": _with_parser, "tagger": _with_tagger, "decoder": _with_decoder}
