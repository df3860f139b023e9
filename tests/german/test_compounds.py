import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.german.compounds import known_head, split_compound


@pytest.mark.parametrize(
    "parts",
    [
        ("bundes", "kanzlerin"),
        ("dosen", "öffner"),
        ("kranken", "häusern"),
        ("auto", "konzerns"),
        ("wochen", "ende"),
        ("quallen", "forscherinnen"),
    ],
)
def test_compounds_split_in_any_inflection(parts):
    assert split_compound("".join(parts).title()) == parts


@pytest.mark.parametrize(
    "word",
    [
        "Schwester",
        "Mannschaft",
        "Fraktion",
        "Vorschlag",
        "Lehrerinnen",
        "Vorsitzende",
        "Hamburg",
        "Steinmeier",
        "",
        "-",
    ],
)
def test_simple_words_derivations_and_names_stay_whole(word):
    assert split_compound(word) is None
    assert known_head(word, lambda _: True) is None


def test_hyphens_split_first():
    assert split_compound("EU-Umweltminister") == ("eu", "umweltminister")
    assert known_head("eu-umweltminister", {"minister"}.__contains__) == "minister"


def test_known_head_offers_only_what_the_caller_knows():
    assert known_head("kinderkrankenhaus", {"krankenhaus", "haus"}.__contains__) == "krankenhaus"
    assert known_head("kinderkrankenhaus", {"haus"}.__contains__) == "haus"
    assert known_head("kinderkrankenhaus", {"kind"}.__contains__) is None


@given(st.lists(st.sampled_from(["haus", "tür", "s", "-", "İ", "7"]) | st.text(max_size=3)).map("".join))
def test_the_parts_make_up_the_word(word):
    if parts := split_compound(word):
        assert all(parts)
        assert word.lower() in ("".join(parts), "-".join(parts))
