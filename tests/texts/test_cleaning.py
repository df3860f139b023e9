import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.texts.cleaning import LONGEST_WORD, MAX_CHARACTERS, CleanText
from spacy_coref_de.texts.offsets import EditedText


def wrap(text, width):
    paragraphs = text.split("\n\n")
    return "\n\n".join(textwrap.fill(p, width, break_long_words=False, break_on_hyphens=False) for p in paragraphs)


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM and blank lines": lambda text: "\ufeff\n \n" + text.replace("\n\n", " \n\t\n\n") + "\n\n",
    "doubled spaces": lambda text: text.replace(" ", "  "),
    "no-break spaces": lambda text: text.replace(" d", "\xa0d").replace(" e", "\u202fe"),
    "soft hyphens": lambda text: text.replace("ung", "\xadung").replace("ge", "ge\u200b"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "ligatures": lambda text: text.replace("fi", "ﬁ"),
    "wrapped narrowly": lambda text: wrap(text, 40),
    "wrapped widely": lambda text: wrap(text, 100),
    "wrapped and indented": lambda text: textwrap.indent(wrap(text, 66), "    "),
    "wrapped on Windows": lambda text: unicodedata.normalize("NFD", wrap(text, 72)).replace("\n", " \r\n"),
    "a paragraph a line": lambda text: text.replace("\n\n", "\n"),
}


def test_clean_text_stays_as_it_is(articles):
    assert [CleanText(text).text for text in articles] == articles


@pytest.mark.parametrize("how", SAVED_AS)
def test_saved_otherwise_gives_the_clean_text(articles, how):
    for text in articles:
        assert CleanText(SAVED_AS[how](text)).text == text


@pytest.mark.parametrize(
    "lines",
    [
        "Streit um die Werft\nAnna Berg leitet die Firma seit zwölf Jahren. Sie hat sie gegründet.",
        "Merkel besucht am Montag Paris\nDie Kanzlerin kam spät an.",
        "Anna: Kommst du heute noch vorbei\nBen: Ich komme nach der Arbeit\nAnna: Gut, bis dann.",
        "hi anna\nwie geht es dir\nganz gut",
        "Wir brauchen:\n- einen Hammer und\n- eine Zange\n• den Plan",
        "Der Mieter muss\na) die Miete zahlen,\nb) das Haus pflegen.",
        "Sehr geehrte Frau Berg,\nwir danken Ihnen für Ihren Brief vom Montag.\nMit freundlichen Grüßen\nKim Roth",
        "# Titel\nund mehr\n=====\nText",
        "Anna leitet die Firma.\nSie hat sie gegründet.\nIhr Bruder hilft ihr.",
    ],
)
def test_lines_that_stand_alone_become_paragraphs(lines):
    assert CleanText(lines).text == lines.replace("\n", "\n\n")


@pytest.mark.parametrize(
    "lines",
    [
        "Anna leitet die\nFirma.",
        "Gestern besuchte die Ministerin Anna\nBerg eine Werft. Sie blieb lange.",
        "Die Ministerin besuchte die Werft am\n3. Mai und blieb dort sehr lange.\n"
        "Danach fuhr sie zu ihrem Stiefbruder\n– wie immer.",
        "„Komm her!“\nrief sie.",
    ],
)
def test_wrapped_lines_are_joined(lines):
    assert CleanText(lines).text == lines.replace("\n", " ")


def test_a_headline_and_list_items_survive_in_wrapped_text():
    paragraphs = [
        "Streit um die Werft",
        "Die Ministerin besuchte die Werft und blieb dort sehr lange. Sie nannte dem Betriebsrat zwei Ziele:",
        "1. Die Werft soll bleiben, und niemand soll gehen müssen, der es nicht selbst will.",
        "2. Das Land zahlt.",
    ]
    for width in range(34, 70):
        assert CleanText("\n".join(wrap(p, width) for p in paragraphs)).text.split("\n\n") == paragraphs


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("die Bundes-\nregierung", "die Bundesregierung"),
        ("die Bundes\xad\r\nregierung", "die Bundesregierung"),
        ("Deutsch-\nland", "Deutschland"),
        ("der Ein-\nund Ausgang", "der Ein- und Ausgang"),
        ("Er kam den-\nnoch", "Er kam dennoch"),
        ("der SPD-\nChef", "der SPD-Chef"),
        ("die US-\namerikanische Firma", "die US-amerikanische Firma"),
        ("der 18-\njährige Sohn", "der 18-jährige Sohn"),
        ("die deutsch-\npolnische Grenze", "die deutsch-polnische Grenze"),
        ("Baden-\nWürttemberg", "Baden-Württemberg"),
    ],
)
def test_hyphens_at_line_ends(broken, whole):
    assert CleanText(broken).text == whole


def test_offsets_lead_back_to_the_original():
    clean = CleanText("\ufeff  Ju\u0308rgen\xa0\xa0lobt die Bundes-\r\nregie\xadrung\xad.\r\n")
    found = [clean.to_original(start := clean.text.index(word), start + len(word)) for word in clean.text[:-1].split()]
    assert [clean.original[start:end] for start, end in found] == [
        "Ju\u0308rgen",
        "lobt",
        "die",
        "Bundes-\r\nregie\xadrung",
    ]


@given(st.lists(st.sampled_from([*"aB.-: \n\r\t\f\xa0\xad\ufeff\u0308ﬁ😀\ud800•", "der", "und", "1. "]), max_size=40))
def test_any_text_is_cleaned_for_good_and_keeps_its_order(parts):
    clean = CleanText("".join(parts))
    assert clean.text == clean.text.strip()
    assert "  " not in clean.text
    assert "\n" not in clean.text.replace("\n\n", "")
    places = [clean.to_original(start, start + 1) for start in range(len(clean.text))]
    assert places == sorted(places)
    for character, (start, end) in zip(clean.text, places, strict=True):
        assert character not in "B😀" or clean.original[start:end].startswith(character)


@given(st.lists(st.tuples(st.text("ab", max_size=3), st.text("x", max_size=3), st.text("Y", max_size=3))))
def test_unchanged_characters_keep_their_place(stretches):
    original, changes = "", []
    for kept, old, new in stretches:
        original += kept + old
        changes.append((len(original) - len(old), len(original), new))
    edited = EditedText(original, changes)
    found = [edited.original(place, place + 1) for place, character in enumerate(edited.text) if character != "Y"]
    assert found == [(place, place + 1) for place, character in enumerate(original) if character != "x"]


def test_limits():
    assert max(map(len, CleanText("!" * 1000).text.split())) == LONGEST_WORD
    with pytest.raises(ValueError, match="more than 10,000,000 characters"):
        CleanText("a" * (MAX_CHARACTERS + 1))
    with pytest.raises(TypeError, match="not bytes"):
        CleanText(b"Anna")
