import logging
from dataclasses import replace

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.corpora import Document, Mention, document_formatter, document_from_doc, read_corpus, write_corpus

FORMATS = "jsonl", "conllu", "conll", "spacy"
WORDS = st.sampled_from(["Anna", "sie", ".", "#", "_", "-", "|", "(1)", "a=b", "\\n", "😀", "Öl", "\x00", "\ufeffx"])
GAPS = st.sampled_from([" ", "", "  ", "\n", "\r\n\r\n", "\t", "\xa0", "\u2028", " \x0c"])


@st.composite
def documents(draw):
    """Nested mentions and groups anywhere, and mentions that cross those of other chains."""
    text, tokens = draw(GAPS), []
    for word, gap in draw(st.lists(st.tuples(WORDS, GAPS), min_size=1, max_size=12)):
        tokens.append((len(text), len(text) + len(word)))
        text += word + gap
    places = st.integers(0, len(tokens) - 1)
    chains = []
    for spans in draw(st.lists(st.sets(st.tuples(places, places).map(sorted).map(tuple), min_size=1), max_size=3)):
        chain = []
        for first, last in sorted(spans):
            if not any(a < first <= b < last for a, b in spans):
                heads = sorted(draw(st.sets(st.integers(first, last), min_size=first == last, max_size=2)))
                chain.append(Mention(tokens[first][0], tokens[last][1], tuple(tokens[head] for head in heads)))
        chains.append(chain)
    return Document(draw(st.sampled_from(["a/b c", "7", "ä (1)", "x_part002"])), text, chains, tokens)


def by_token(document, *, heads):
    first, last = ({token[side]: i for i, token in enumerate(document.tokens)} for side in (0, 1))
    return sorted(
        sorted((first[each.start], last[each.end], each.heads if heads else ()) for each in chain)
        for chain in document.chains
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("corpora")


@pytest.mark.parametrize("format", FORMATS)
@given(written=st.lists(documents(), min_size=1, max_size=2))
def test_what_is_written_is_read(folder, format, written):
    path = folder / "no-extension"
    write_corpus(written, path, format)
    for before, after in zip(written, read_corpus(path), strict=True):
        keeps_all = format != "conll"
        assert after.id == before.id
        assert by_token(after, heads=keeps_all) == by_token(before, heads=keeps_all)
        assert after.text == before.text or not keeps_all


@pytest.mark.parametrize("name", ["c.jsonl", "c.conllu.xz", "c.spacy"])
def test_unlabelled_other_fields_and_empty_texts_survive(tmp_path, name):
    written = [Document("a", "Anna kam.", unlabelled=["relative"], extra={"source": ["x"]}), Document("b", "")]
    write_corpus(written, tmp_path / name)
    assert [replace(each, tokens=[], sentences=[]) for each in read_corpus(tmp_path / name)] == written


@pytest.mark.parametrize("format", ["conllu", "conll", "spacy"])
def test_a_mention_inside_a_word_keeps_its_edges(tmp_path, format):
    write_corpus([Document("a", "Die SPD-Chefin kam.", [[Mention(heads=((4, 7),))]])], tmp_path / "c", format)
    [document] = read_corpus(tmp_path / "c")
    assert document.text[slice(*document.chains[0][0].extent)] == "SPD"


@pytest.mark.parametrize("format", ["conllu", "spacy"])
def test_a_parse_survives(tmp_path, parser, format):
    written = document_from_doc(parser("Anna Berg kam.\n\nSie lachte über ihren Hund. "), "a")
    write_corpus([written], tmp_path / "c", format)
    [read] = read_corpus(tmp_path / "c")
    assert (read.text, read.tokens, read.sentences) == (written.text, written.tokens, written.sentences)
    assert [word[:5] for word in read.words] == [word[:5] for word in written.words]


def test_udapi_keeps_the_entities_of_streamed_documents_apart(caplog):
    chains = [[Mention(0, 9, ((5, 9),)), Mention(15, 18)]]
    formatter = document_formatter("conllu")
    parsed = udapi.Document()
    with caplog.at_level(logging.WARNING):
        parsed.from_conllu_string(
            "".join(formatter(Document(name, "Anna Berg kam. Sie lachte.", chains)) for name in "ab")
        )
        heads = [[mention.head.form for mention in entity.mentions] for entity in parsed.coref_entities]
    assert heads == [["Berg", "Sie"]] * 2
    assert len({tree.sent_id for tree in parsed.trees}) == 4
    assert not caplog.records


def test_crossing_mentions_of_one_chain_are_cut_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="cross"):
        write_corpus([Document("a", "a b c d", [[Mention(0, 5), Mention(2, 7)]])], tmp_path / "c.conll")
    assert next(read_corpus(tmp_path / "c.conll")).chains == [[Mention(0, 5), Mention(2, 5)]]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def failing():
        yield Document("a", "Anna kam.")
        raise ValueError("broken input")

    path = tmp_path / "c.jsonl"
    path.write_text("old")
    with pytest.raises(ValueError, match="broken input"):
        write_corpus(failing(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
