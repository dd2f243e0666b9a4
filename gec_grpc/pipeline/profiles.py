"""Loads the stages and the models that each profile names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gec_grpc.api import DEFAULT_PROFILE, ModelInfo, RuleInfo
from gec_grpc.backends.encoder import CTranslate2Tagger
from gec_grpc.config import Profile, read_text
from gec_grpc.correctors.rulebook import Rule, load_rules
from gec_grpc.correctors.spelling import Speller
from gec_grpc.correctors.tagger import Tagger
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.tagging.manifest import SHIPPED_MODELS, read_manifest
from gec_grpc.text.tokens import is_word, tokenize
from gec_grpc.text.view import normalize

_THRESHOLD_WITHOUT_MODEL = 0.5


@dataclass(frozen=True, eq=False)
class Pipeline:
    language: Language
    stages: tuple[str, ...]
    rule_infos: Mapping[str, RuleInfo]
    rules: tuple[Rule, ...]
    speller: Speller | None
    tagger: Tagger | None
    model: ModelInfo | None
    allowed: frozenset[str]
    disabled: frozenset[str]

    @property
    def threshold(self) -> float:
        return self.model.threshold if self.model else _THRESHOLD_WITHOUT_MODEL


def allowed_keys(entries: Iterable[str], language: Language) -> frozenset[str]:
    """The keys of every word in some allowed words or phrases."""
    tokens = tokenize(normalize("\n".join(entries)).text.lower())
    words = {token.text for token in tokens if is_word(token.text)}
    return frozenset(key for word in words for key in language.word_keys(word))


def load_pipelines(
    profiles: Mapping[str, Profile], language: Language, threads: int
) -> dict[str, Pipeline]:
    @cache
    def backend(folder: Path) -> CTranslate2Tagger:
        return CTranslate2Tagger(folder, threads)

    def load(name: str, profile: Profile) -> Pipeline:
        rules = load_rules(language, profile.rule_files)
        infos = {rule_id: rule.info for rule_id, rule in rules.items()}
        if unknown := set(profile.disabled_rules) - set(rules):
            raise ConfigError(f"profile {name} disables an unknown rule: {min(unknown)}")
        speller = tagger = model = None
        if "spelling" in profile.stages:
            speller = Speller(language, SHIPPED_MODELS / f"{language.code}-speller", infos)
        if "tagger" in profile.stages:
            folder = Path(profile.tagger or SHIPPED_MODELS / f"{language.code}-tagger")
            manifest = read_manifest(folder)
            if manifest.language != language.code:
                raise ConfigError(f"{folder} is a model for {manifest.language!r}")
            try:
                tagger = Tagger(language, folder, manifest, backend(folder), infos)
            except (OSError, RuntimeError, ValueError) as error:
                raise ConfigError(f"cannot load the model in {folder}: {error}") from None
            model = ModelInfo(manifest.kind, language.code, manifest.version, manifest.threshold)
        running = [rule for rule in rules.values() if rule.checks and "rules" in profile.stages]
        allowed = allowed_keys(map(read_text, profile.word_lists), language)
        disabled = frozenset(profile.disabled_rules)
        return Pipeline(
            language, profile.stages, infos, (*running,), speller, tagger, model, allowed, disabled
        )

    return {name: load(name, p) for name, p in {DEFAULT_PROFILE: Profile(), **profiles}.items()}
