"""Agreement, government and commas across intervening words, on a dependency tree."""

from collections.abc import Container, Iterator

from gec_grpc.languages.uk.checks.agreement import agreeing_form
from gec_grpc.languages.uk.checks.government import PREPOSITION_CASES
from gec_grpc.languages.uk.morphology import readings
from gec_grpc.languages.uk.syntax import (
    CONJUNCTIONS,
    SUBORDINATORS,
    agree,
    cases,
    cells,
    inflect,
    rewrite,
    word_at,
)
from gec_grpc.text.edits import Finding
from gec_grpc.text.sentences import Passage
from gec_grpc.text.trees import ROOT, Tree

_CERTAIN = 0.9
# With one of these, a noun's own form no longer decides: "два столи", "брат і сестра".
_RESHAPING = frozenset({"conj", "nummod", "nummod:gov", "det:numgov", "flat:title", "appos"})
_MODIFIERS = frozenset({"amod", "det"})
_CLAUSES = frozenset({"acl:relcl", "advcl", "ccomp"})
_MIN_GERUND_PHRASE = 3


def _arcs(tree: Tree, relations: Container[str]) -> Iterator[tuple[int, int]]:
    """Each dependant in one of these relations that the parser is sure of, with its head."""
    for index, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True)):
        if relation in relations and head != ROOT and tree.certainty[index] >= _CERTAIN:
            yield index, head


def subject_verb(passage: Passage, tree: Tree) -> Iterator[Finding]:
    for subject, verb in _arcs(tree, {"nsubj"}):
        word = word_at(passage, subject)
        # "Ми з братом" is plural.
        companions = (word_at(passage, child).nouns for child in tree.children(subject))
        has_company = any("ablt" in cases(nouns) for nouns in companions)
        is_plain = (word.is_noun or (word.pronouns and not word.other)) and not has_company
        if not is_plain or tree.children(subject, _RESHAPING) or tree.children(verb, {"nsubj"})[1:]:
            continue
        if form := agreeing_form(passage, subject, verb):
            yield from rewrite(passage, {verb: form}, verb, verb)


def modifier_noun(passage: Passage, tree: Tree) -> Iterator[Finding]:
    for index, head in _arcs(tree, _MODIFIERS):
        modifier, noun = word_at(passage, index), word_at(passage, head)
        if not (modifier.is_modifier and noun.is_noun) or cells(modifier.modifiers) & cells(
            noun.nouns
        ):
            continue
        if tree.children(head, _RESHAPING) or tree.children(index, {"conj"}):
            continue
        # A modifier in another case does not show which of the two words is wrong.
        fitting = [r for r in noun.nouns if r.grammar.case in cases(modifier.modifiers)]
        for reading in fitting[:1]:
            case, gender = reading.grammar.case, reading.grammar.gender
            form = agree(modifier.modifiers[0], reading, case, gender)
            yield from rewrite(passage, {index: form}, min(index, head), max(index, head))


def preposition_noun(passage: Passage, tree: Tree) -> Iterator[Finding]:
    for index, head in _arcs(tree, {"case"}):
        allowed, noun = PREPOSITION_CASES.get(passage.word(index), ()), word_at(passage, head)
        if not allowed or not noun.is_noun or passage.tokens[head].text[0].isupper():
            continue
        if tree.children(head, _RESHAPING - {"conj"}) or tree.children(head, {"case"})[1:]:
            continue
        # Where the preposition takes several cases, the noun's modifiers show which was meant.
        meant = set(allowed)
        for child in tree.children(head, _MODIFIERS):
            meant &= cases(word_at(passage, child).modifiers) or meant
        if len(meant) == 1 and cases(noun.nouns).isdisjoint(allowed):
            form = inflect(noun.nouns[0], meant.pop(), noun.nouns[0].grammar.gender)
            yield from rewrite(passage, {head: form}, head, head)


def clause_commas(passage: Passage, tree: Tree) -> Iterator[Finding]:
    """A subordinate clause, or a gerund with its dependants, is set off at both ends."""
    words = passage.words
    for index, head in _arcs(tree, _CLAUSES):
        clause = sorted(i for i in tree.subtree(index) if words[i][0].isalnum())
        if not clause or not _is_set_off(passage, tree, index, clause):
            continue
        first, last = clause[0], clause[-1]
        if first < head < last:
            continue
        for left, inner, outer in ((first - 1, first, first - 1), (last, last, last + 1)):
            neighbour = passage.word(outer)
            if not neighbour[:1].isalpha() or neighbour in CONJUNCTIONS | SUBORDINATORS | {"а"}:
                continue
            if min(tree.certainty[inner], tree.certainty[outer]) >= _CERTAIN:
                yield Finding(passage.tokens[left].end, passage.tokens[left].end, ",")


def _is_set_off(passage: Passage, tree: Tree, index: int, clause: list[int]) -> bool:
    if tree.relations[index] == "acl:relcl" or passage.words[clause[0]] in SUBORDINATORS:
        return len(clause) > 1
    is_gerund = any(reading.grammar.pos == "GRND" for reading in readings(passage.words[index]))
    return is_gerund and len(clause) >= _MIN_GERUND_PHRASE
