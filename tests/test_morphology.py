import pytest

from gec_grpc.languages.uk.morphology import inflections


@pytest.mark.parametrize(
    ("word", "slot", "form"),
    [
        ("сміявся", "past.plur", "сміялися"),
        ("сміявсь", "past.plur", "сміялись"),
        ("зелений", "loct.masc", "зеленому"),
        ("писав", "futr.1per.plur", "писатимемо"),
        ("стіл", "loct.sing", "столі"),
    ],
)
def test_a_slot_holds_its_usual_variant(word, slot, form):
    assert inflections(word)[slot] == form
