"""Loads the stages and the models that each profile names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gec_grpc.api import DEFAULT_PROFILE, ModelInfo, RuleInfo
from gec_grpc.backends.encoder import CTranslate2Tagger
from gec_grpc.config import Profile, read_text
from gec_grpc.correctors.chooser import Chooser
from gec_grpc.correctors.parser import Parser
from gec_grpc.correctors.reader import Reader
from gec_grpc.correctors.rulebook import Rule, load_rules
from gec_grpc.correctors.spelling import Speller
from gec_grpc.correctors.tagger import Tagger
from gec_grpc.errors import ConfigError
from gec_grpc.languages.language import Language
from gec_grpc.tagging.manifest import SHIPPED_MODELS, Manifest, read_manifest
from gec_grpc.tagging.vocabulary import Vocabulary
from gec_grpc.text.tokens import is_word, tokenize
from gec_grpc.text.view import normalize


@dataclass(frozen=True, eq=False)
class Pipeline:
    language: Language
    stages: tuple[str, ...]
    rule_infos: Mapping[str, RuleInfo]
    rules: tuple[Rule, ...]
    tree_rules: tuple[Rule, ...]
    speller: Speller | None
    parser: Parser | None
    tagger: Tagger | None
    chooser: Chooser
    model: ModelInfo | None
    allowed: frozenset[str]
    disabled: frozenset[str]


def allowed_keys(entries: Iterable[str], language: Language) -> frozenset[str]:
    """The keys of every word in some allowed words or phrases."""
    tokens = tokenize(normalize("\n".join(entries)).text.lower())
    words = {token.text for token in tokens if is_word(token.text)}
    return frozenset(key for word in words for key in language.word_keys(word))


def load_pipelines(
    profiles: Mapping[str, Profile], language: Language, threads: int
) -> dict[str, Pipeline]:
    @cache
    def open_model(folder: Path) -> tuple[Manifest, Vocabulary, CTranslate2Tagger]:
        manifest = read_manifest(folder)
        if manifest.language != language.code:
            raise ConfigError(f"{folder} is a model for {manifest.language!r}")
        try:
            return (
                manifest,
                Vocabulary(folder, language.lexicon),
                CTranslate2Tagger(folder, threads),
            )
        except (OSError, RuntimeError, ValueError) as error:
            raise ConfigError(f"cannot load the model in {folder}: {error}") from None

    def load(name: str, profile: Profile) -> Pipeline:
        rules, stages = load_rules(language, profile.rule_files), profile.stages
        infos = {rule_id: rule.info for rule_id, rule in rules.items()}
        if unknown := set(profile.disabled_rules) - set(rules):
            raise ConfigError(f"profile {name} disables an unknown rule: {min(unknown)}")
        speller = parser = tagger = model = None
        chooser = Chooser(None)
        if "spelling" in stages:
            speller = Speller(language, SHIPPED_MODELS / f"{language.code}-speller", infos)
        folder = Path(profile.tagger or SHIPPED_MODELS / f"{language.code}-tagger")
        if "syntax" in stages:
            _, vocabulary, backend = open_model(folder)
            if not vocabulary.relations:
                raise ConfigError(f"the syntax stage needs a parser, and {folder} has none")
            parser = Parser(vocabulary, backend)
        if "tagger" in stages:
            manifest, vocabulary, backend = open_model(folder)
            reader, chooser = Reader(language, vocabulary, backend, infos), Chooser(manifest)
            unfixable = infos[f"{language.code}.grammar.unfixable"]
            tagger = Tagger(reader, chooser, speller, manifest.rounds, unfixable)
            model = ModelInfo(manifest.kind, language.code, manifest.version, manifest.threshold)
        return Pipeline(
            language=language,
            stages=stages,
            rule_infos=infos,
            rules=tuple(rule for rule in rules.values() if rule.checks and "rules" in stages),
            tree_rules=tuple(rule for rule in rules.values() if rule.tree_checks),
            speller=speller,
            parser=parser,
            tagger=tagger,
            chooser=chooser,
            model=model,
            allowed=allowed_keys(map(read_text, profile.word_lists), language),
            disabled=frozenset(profile.disabled_rules),
        )

    return {name: load(name, p) for name, p in {DEFAULT_PROFILE: Profile(), **profiles}.items()}
