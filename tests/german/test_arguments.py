import pytest

from spacy_coref_de.german.arguments import PERSON, PLACE, co_argument, read_continuations, read_tuples
from spacy_coref_de.german.syntax import Syntax


def tuples_of(parser, text):
    return {(filler, *slot) for filler, slot in read_tuples(Syntax(parser(text)))[0]}


@pytest.mark.parametrize(
    "text",
    [
        "Der Lehrer bereitet den Vortrag vor.",
        "Der Lehrer hat den Vortrag vorbereitet.",
        "Der Lehrer will den Vortrag vorbereiten.",
        "Der Vortrag wurde von dem Lehrer vorbereitet.",
        "Dort steht der Lehrer, der den Vortrag vorbereitet hat.",
        "Der Lehrer kommt und bereitet den Vortrag vor.",
    ],
)
def test_one_event_gives_the_same_tuples_however_it_is_put(parser, text):
    assert {("lehrer", "vorbereiten/verb", "subject"), ("vortrag", "vorbereiten/verb", "object")} <= tuples_of(
        parser, text
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anna Berg hilft dem Kind.", {(PERSON, "helfen/verb", "subject"), ("kind", "helfen/verb", "dative")}),
        ("Hamburg wächst.", {(PLACE, "wachsen/verb", "subject")}),
        ("Ich bin müde.", {(PERSON, "sein+müde/verb", "subject")}),
        (
            "Er kennt die Hauptstadt des Landes.",
            {("hauptstadt", "kennen/verb", "object"), ("land", "hauptstadt/owned", "owner")},
        ),
        ("Sie wohnt in meinem Haus.", {(PERSON, "haus/owned", "owner")}),
        ("", set()),
    ],
)
def test_names_speakers_copulas_and_owners(parser, text, expected):
    assert tuples_of(parser, text) == expected


def test_clauses_are_tagged_with_roles(parser):
    _, clauses = read_tuples(Syntax(parser("Der Lehrer bereitet den Vortrag in der Küche vor.")))
    assert clauses == [["vorbereiten/verb", "lehrer/subject", "vortrag/object", "küche/other"]]


def test_co_argument(parser):
    assert co_argument(Syntax(parser("Er kauft den Tisch.")), 0) == ("tisch", ("kaufen/verb", "object"))
    assert co_argument(Syntax(parser("Er schläft.")), 0) is None


def test_only_gender_and_number_reveal_a_continuation(parser):
    def found(text):
        return [(taken.relation, passed.relation) for taken, passed in read_continuations(Syntax(parser(text)))]

    assert found("Der Lehrer lobt die Schülerin, weil sie fleißig ist.") == [("object", "subject")]
    assert found("Der Lehrer lobt den Schüler, weil er fleißig ist.") == []
