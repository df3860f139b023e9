import pytest

from spacy_coref_de.german.inflection import analyses, fuse, guess, name_genitive
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, NEUTER, PLURAL


@pytest.mark.parametrize(
    ("word", "reading", "forms"),
    [
        ("Herrn", MASCULINE, "Herr Herrn Herrn Herrn"),
        ("Held", MASCULINE, "Held Helden Helden Helden"),
        ("Namen", MASCULINE, "Name Namen Namen Namens"),
        ("Herzen", NEUTER, "Herz Herz Herzen Herzens"),
        ("Kinde", NEUTER, "Kind Kind Kind Kindes"),
        ("Kindern", PLURAL, "Kinder Kinder Kindern Kinder"),
        ("Staaten", PLURAL, "Staaten Staaten Staaten Staaten"),
        ("Autos", PLURAL, "Autos Autos Autos Autos"),
        ("Beamter", MASCULINE, "Beamte Beamten Beamten Beamten"),
        ("Abgeordneten", FEMININE, "Abgeordnete Abgeordnete Abgeordneten Abgeordneten"),
        ("Fuss", MASCULINE, "Fuss Fuss Fuss Fusses"),
        ("US-Soldat", MASCULINE, "US-Soldat US-Soldaten US-Soldaten US-Soldaten"),
        ("Zoolöwen", MASCULINE, "Zoolöwe Zoolöwen Zoolöwen Zoolöwen"),
    ],
)
def test_paradigms(word, reading, forms):
    assert next(noun.forms for noun in analyses(word) if noun.reading == reading) == tuple(forms.split())


def test_an_unlisted_word_has_only_its_certain_forms():
    assert analyses("Xqzt") == analyses("") == []
    assert guess("Blorp", NEUTER).forms == ("Blorp", "Blorp", "Blorp", "")
    assert guess("Blorper", PLURAL).forms == ("Blorper", "Blorper", "Blorpern", "Blorper")
    assert guess("Blorpant", MASCULINE).forms == ("", "", "", "")


def test_genitives_of_names():
    assert [name_genitive(name) for name in ("Anna", "Max", "Fritz", "Alice")] == ["Annas", "Max’", "Fritz’", "Alice’"]
    assert name_genitive("Ludwig XIV.") == ""


def test_only_written_fusions_are_made():
    assert [fuse(*pair) for pair in (("Zu", "der"), ("auf", "das"), ("mit", "dem"))] == ["zur", None, None]
