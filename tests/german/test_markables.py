import pytest

from spacy_coref_de.german.lexicon import look_up_noun, stem
from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, format_readings


@pytest.fixture
def read(parser):
    def by_text(text, **options):
        doc = parser(text)
        passage = read_passage(doc, **options)
        return {doc[m.start : m.end].text: m for m in passage.markables + passage.reflexives}

    return by_text


def test_title_name_and_apposition_are_one_mention(read):
    found = read("Bundeskanzlerin Angela Merkel, die Chefin der CDU, hat gestern gesprochen.")
    merkel = found["Bundeskanzlerin Angela Merkel, die Chefin der CDU"]
    assert (merkel.kind, merkel.word, merkel.names) == ("name", "merkel", ("angela", "merkel"))
    assert merkel.descriptors == ("bundeskanzlerin", "chefin")
    assert (merkel.role, merkel.verb, merkel.animacy, merkel.name_gender) == ("subject", "sprechen", "person", FEMININE)
    assert found["der CDU"].role == "genitive"


def test_coordination_has_members_and_a_group(read):
    found = read("Der Vater und die Mutter kochen.")
    assert found["Der Vater und die Mutter"].members == (found["Der Vater"], found["die Mutter"])
    assert found["die Mutter"].role == "subject"


def test_span_leaves_out_preposition_and_relative_clause(read):
    found = read("Sie wohnt in einem alten Haus, dessen Dach undicht ist.")
    house = found["einem alten Haus"]
    assert (house.preposition, house.definiteness, house.modifiers) == ("in", "indefinite", ("alt",))
    assert found["dessen"].kind == "attributive_relative"
    assert found["dessen Dach"].clause_type == "relative"


def test_verb_is_found_through_prefix_auxiliary_and_passive(read):
    found = read("Der Chef ruft die Kundin an, weil der Vertrag gekündigt wurde.")
    assert found["Der Chef"].verb == "anrufen"
    contract = found["der Vertrag"]
    assert (contract.verb, contract.passive, contract.connector) == ("kündigen", True, "weil")


@pytest.mark.parametrize("name", ["Otto von Bismarck", "Ursula von der Leyen", "Ludwig van Beethoven"])
def test_a_name_with_a_particle_is_headed_by_its_last_word(read, name):
    assert read(f"Gestern sprach {name} im Radio.")[name].word == name.split()[-1].lower()


def test_a_name_does_not_run_on_over_a_verb(read):
    assert read("Anna dankte Ben.")["Ben"].names == ("ben",)


@pytest.mark.parametrize("phrase", ["Die Europäische Zentralbank (EZB)", "Der Roman „Der Prozess“"])
def test_a_span_closes_its_brackets(read, phrase):
    assert phrase in read(f"{phrase} steht in der Kritik.")


def test_the_parties_to_a_contract_stay_apart(read):
    found = read(
        "Die Müller GmbH (nachfolgend „Käuferin“) und Herr Peter Lang (nachfolgend „Verkäufer“) schließen ihn."
    )
    assert not [text for text, markable in found.items() if " und " in text and markable.kind != "group"]


def test_an_owner_is_not_part_of_a_name(read):
    found = read("Annas Haus steht am See.")
    assert found["Annas"].names == ("anna",)
    assert found["Annas Haus"].kind == "noun"


def test_a_headline_is_not_part_of_the_next_phrase(read):
    found = read("Leere Kassen\n\nDie Gemeinden wollen mehr Geld.")
    assert found["Die Gemeinden"].role == "subject"
    assert found["Die Gemeinden"].sentence == found["Leere Kassen"].sentence + 1


def test_a_lone_surname_takes_the_gender_of_the_full_name(read):
    assert read("Renate Czerny leitet das Büro. Seit Jahren arbeitet Czerny dort.")["Czerny"].readings == FEMININE


@pytest.mark.parametrize(
    ("text", "phrase", "readings"),
    [
        ("Gestern kam sie.", "sie", "fem"),
        ("Gestern kamen sie.", "sie", "plur"),
        ("Ich sehe sie.", "sie", "fem|plur"),
        ("Ich kenne ihren Chef.", "ihren", "fem|plur"),
        ("Ich kenne seine Chefin.", "seine", "masc|neut"),
        ("Ich danke Ihnen.", "Ihnen", "polite"),
        ("Sie haben recht.", "Sie", "plur|polite"),
        ("Das ist unser Haus.", "unser", "1pl"),
        ("Die Mitarbeiter:innen streiken.", "Die Mitarbeiter:innen", "plur"),
        ("Die Wohnbau GmbH hat das Haus gekauft.", "Die Wohnbau GmbH", "fem"),
        ("Der Lehrer und der Schüler kamen.", "der Schüler", "masc"),
        ("Die Frau, die dort steht, lacht.", "die", "fem"),
    ],
)
def test_readings(read, text, phrase, readings):
    assert format_readings(read(text)[phrase].readings) == readings


@pytest.mark.parametrize(
    ("text", "is_empty"),
    [
        ("Gestern hat es geschneit.", True),
        ("Dafür gibt es Gründe.", True),
        ("Dabei geht es um Geld.", True),
        ("Dann gab es dem Hund einen Keks.", False),
        ("Dann gibt es den Ball an Paul.", False),
        ("Dann geht es in die Schule.", False),
        ("Der Vater gibt es zurück.", False),
    ],
)
def test_empty_es(read, text, is_empty):
    assert read(text)["es"].is_empty == is_empty


def test_a_girl_may_be_she_but_not_he(read):
    allowed = read("Das Mädchen lacht.")["Das Mädchen"].allowed
    assert allowed & FEMININE
    assert not allowed & MASCULINE


@pytest.mark.parametrize("marks", ["„“", "»«", "«»", '""', "“”", "‚‘"])
def test_speaker_and_addressee_in_every_style_of_quotes(read, marks):
    found = read(f"{marks[0]}Ich vermisse dich{marks[1]}, sagte die Mutter zu dem Jungen. Dann ging sie.")
    assert (found["Ich"].speaker, found["dich"].addressee) == (found["die Mutter"], found["dem Jungen"])
    assert not found["sie"].quote


def test_speaker_before_a_colon(read):
    found = read("Der Richter erklärte: „Ich habe genug gehört.“")
    assert found["Ich"].speaker is found["Der Richter"]


def test_an_unclosed_quote_ends_with_its_paragraph(read):
    found = read("„Ich komme morgen.\n\nDer Zug fährt um acht.")
    assert found["Ich"].quote
    assert not found["Der Zug"].quote


def test_reflexives_are_left_out_unless_asked_for(read):
    assert "sich" not in read("Der Junge wäscht sich.")
    found = read("Der Junge wäscht sich.", reflexives=True)
    assert found["sich"].bound_to is found["Der Junge"]


@pytest.mark.parametrize("forms", [("haus", "hauses", "häusern"), ("lehrerin", "lehrerinnen"), ("straße", "strassen")])
def test_inflected_forms_share_a_stem(forms):
    assert len(set(map(stem, forms))) == 1


def test_an_unlisted_compound_takes_after_its_head():
    assert look_up_noun("drohnenabwehrexpertin")[:2] == (FEMININE, "person")
