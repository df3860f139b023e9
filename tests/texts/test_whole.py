import subprocess
import sys
import textwrap
import unicodedata

import numpy as np
import pytest

import spacy_coref_de
from spacy_coref_de import resolve, resolve_all
from spacy_coref_de.texts import loading
from spacy_coref_de.texts import pieces as cutting
from spacy_coref_de.texts.loading import Settings, bounded_memory, load_pipeline


def words(result):
    def plain(start, end):
        return " ".join(unicodedata.normalize("NFC", result.text[start:end]).replace("\xad", "").split())

    return [
        [
            (
                plain(m.start, m.end),
                [plain(*head) for head in m.heads],
                m.score,
                [plain(*a[:2]) for a in m.alternatives],
            )
            for m in chain.mentions
        ]
        for chain in result.chains
    ]


def test_a_messy_text_gives_the_clean_chains_at_its_own_offsets(nlp, articles):
    text = articles[0]
    wrapped = "\n\n".join(textwrap.fill(paragraph, 60, break_on_hyphens=False) for paragraph in text.split("\n\n"))
    messy = "\ufeff" + unicodedata.normalize("NFD", wrapped).replace("\n", "\r\n").replace(" ", " \xa0")
    result = resolve(nlp, messy := messy.replace("ung", "\xadung"))
    assert result.text == messy
    assert result.doc.text == text
    assert words(result) == words(resolve(nlp, text)) != []


@pytest.mark.parametrize("marks", ["„“", "»«", "«»", "‚‘", "›‹", "‹›"])
def test_speech_is_found_in_each_style_of_quotation_marks(nlp, marks):
    text = "Paul öffnete die Tür. {0}Ich habe dich vermisst{1}, sagte Anna zu ihm. {0}Mein Zug kam spät.{1}"
    result = resolve(nlp, text.format(*marks))
    chains = [[mention[0] for mention in chain] for chain in words(result)]
    assert chains == [["Paul", "dich", "ihm"], ["Ich", "Anna", "Mein"]]
    assert [mark for mark in result.resolved().text if mark in marks] == list(marks * 2)


def test_one_paragraph_gives_what_the_pipe_gives(nlp, articles):
    text = max(articles[1].split("\n\n"), key=len)
    result = resolve(nlp, text)
    assert list(result.chains) == [chain.record for chain in nlp(text)._.coref_chains] != []
    assert result.doc._.coref_resolved == result.resolved().text


def test_resolved_text_keeps_the_layout(nlp):
    result = resolve(nlp, "Ju\u0308rgen  Berg kam spät nach\r\nHause, weil er\r\narbeiten musste.\r\n")
    text, edits = result.resolved()
    assert text == "Ju\u0308rgen  Berg kam spät nach\r\nHause, weil Jürgen Berg\r\narbeiten musste.\r\n"
    assert [result.text[edit.start : edit.end] for edit in edits] == ["er"]


def test_a_headline_is_a_sentence_of_its_own(nlp):
    doc = resolve(nlp, "Besuch von Anna\nBerg und Tal lagen im Nebel, als die Ministerin am Morgen eintraf.").doc
    assert next(doc.sents).text == "Besuch von Anna\n\n"


def test_a_long_text_is_one_text(nlp, monkeypatch):
    monkeypatch.setattr(cutting, "PIECE", 200)
    monkeypatch.setattr(nlp, "max_length", 200)
    chapter = (
        "Anna Berg ging zum Hafen, weil sie arbeiten musste.\r\n\r\nDer Regen hörte den ganzen Tag nicht auf.\r\n\r\n"
    )
    result = resolve(nlp, chapter * 12)
    anna = [result.text[mention.start : mention.end] for mention in result.chains[0].mentions]
    assert anna == ["Anna Berg", "sie"] * 12
    assert [mention.span.text for mention in result.doc._.coref_chains[0]] == anna
    assert result.resolved().text == chapter.replace("sie", "Anna Berg") * 12


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("Ein Satz steht hier. Noch einer.\n\n", "\n\n"),
        ("Dr. Berg kam am 3. Mai wieder. ", "wieder. "),
        ("er ", " "),
        ("x", "x"),
    ],
)
def test_pieces_end_at_the_best_place(unit, ending):
    text = unit * (3 * cutting.PIECE // len(unit))
    pieces = list(cutting.cut(text))
    assert "".join(piece for _, piece in pieces) == text
    assert all(text.startswith(piece, start) and len(piece) <= cutting.PIECE for start, piece in pieces)
    assert all(piece.endswith(ending) for _, piece in pieces)


def test_odd_texts(nlp):
    texts = ["", " \r\n\ufeff", "😀" * 500, "er sie ihn ihm " * 500, '„a » " « ' * 200, "Er \ud83d kam.", "\0"]
    for text, result in zip(texts, resolve_all(nlp, texts), strict=True):
        assert result.text == text
        assert all(text[m.start : m.end].strip() for chain in result.chains for m in chain.mentions)
        assert len(result.resolved().text) >= len(text)


def test_mistakes_are_named(parser, nlp):
    with pytest.raises(ValueError, match="add_pipe"):
        resolve(parser, "Anna kam.")
    with pytest.raises(TypeError, match="several texts"):
        next(resolve_all(nlp, "Anna kam."))


def test_a_text_gets_the_same_floats_in_any_batch(articles):
    nlp = load_pipeline(Settings())
    texts = ["Ja.", "Sie kam.", *articles[2].split(". ")[:20], articles[3]]
    for text, together in zip(texts, resolve_all(nlp, texts), strict=True):
        alone = resolve(nlp, text)
        assert np.array_equal(alone.doc.tensor, together.doc.tensor)
        assert alone.chains == together.chains


def test_new_words_are_forgotten_once_the_vocabulary_is_full(monkeypatch):
    nlp = load_pipeline(Settings())
    monkeypatch.setattr(loading, "KEPT_WORDS", 0)
    before = len(nlp.vocab.strings)
    for number in range(3):
        with bounded_memory(nlp):
            text = resolve(nlp, f"Anna Berg kaufte Zeug{number}, weil sie musste.").resolved().text
        assert text.endswith("weil Anna Berg musste.")
    assert len(nlp.vocab.strings) == before
    assert "Zeug0" not in nlp.vocab


def test_public_names_are_imported_on_first_use():
    assert all(callable(getattr(spacy_coref_de, name)) for name in spacy_coref_de.__all__)
    code = "import sys, spacy_coref_de; sys.exit('spacy_coref_de.texts' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
