"""The rules on a tree: given the right one, and with the shipped parser."""

import pytest

from gec_grpc.api import Options
from gec_grpc.config import Profile, Settings
from gec_grpc.correctors.rulebook import load_rules
from gec_grpc.engine import Engine
from gec_grpc.languages.uk.language import UKRAINIAN
from gec_grpc.text.edits import apply_edits
from gec_grpc.text.sentences import Passage
from gec_grpc.text.trees import Tree

RULES = {id: rule for id, rule in load_rules(UKRAINIAN).items() if rule.tree_checks}
# For each rule's example, each token's head, counted from 1, and its relation.
TREES = {
    "uk.syntax.subject_verb": "7:nsubj 5:case 5:det 5:amod 1:nmod 7:advmod 0:root 7:punct",
    "uk.syntax.modifier_noun": "7:nsubj 7:det 4:advmod 7:amod 6:case 4:obl 0:root 7:punct",
    "uk.syntax.preposition_noun": "2:nsubj 0:root 6:case 5:advmod 6:amod 2:obl 2:punct",
    "uk.syntax.clause_commas": "7:nsubj 5:punct 5:obj 5:nsubj 1:acl:relcl 5:advmod 0:root 7:_ 7:_",
}


@pytest.mark.parametrize("rule_id", RULES)
def test_rule_mends_its_example_on_a_sure_tree_alone(rule_id):
    ((wrong, right),), (check,) = RULES[rule_id].spec.examples, RULES[rule_id].tree_checks
    heads, relations = zip(*(arc.split(":", 1) for arc in TREES[rule_id].split()), strict=True)
    for certainty, expected in ((1, right), (0.5, wrong)):
        tree = Tree([int(head) - 1 for head in heads], relations, [certainty] * len(heads))
        assert apply_edits(wrong, [found[:3] for found in check(Passage(wrong), tree)]) == expected


def test_the_shipped_parser_finds_a_distant_subject_and_leaves_correct_text():
    with Engine(Settings(profiles={"trees": Profile(stages=("syntax",))})) as engine:
        options = Options(profile="trees")
        (notice,) = engine.correct("Учениця з нашої старої школи учора переміг.", options).notices
        assert (notice.rule_id, notice.suggestions) == ("uk.syntax.subject_verb", ("перемогла",))
        correct = [text for rule in RULES.values() for text in rule.spec.correct]
        assert not any(one.edits or one.notices for one in engine.correct_many(correct, options))
