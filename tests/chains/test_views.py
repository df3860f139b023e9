import pytest
import spacy

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.chains.storage import write_chains


@pytest.fixture
def doc():
    doc = spacy.blank("de")("Als er kam, lachte Paul. Er und Maria gingen. Sie aßen.")

    def mention(*heads):
        offsets = tuple((doc[head].idx, doc[head].idx + len(doc[head])) for head in heads)
        return MentionRecord(offsets[0][0], offsets[-1][1], offsets)

    write_chains(doc, [ChainRecord((mention(1), mention(5), mention(7)), 1), ChainRecord((mention(7, 9), mention(12)))])
    return doc


def test_printed_forms_are_coreferees(doc, capsys):
    chains = doc._.coref_chains
    chains.print()
    assert capsys.readouterr().out == "0: er(1), Paul(5), Er(7)\n1: [Er(7); Maria(9)], Sie(12)\n"
    assert chains.pretty_representation == "0: er(1), Paul(5), Er(7); 1: [Er(7); Maria(9)], Sie(12)"
    assert str(chains) == "[0: [1], [5], [7], 1: [7, 9], [12]]"


def test_chains_and_mentions_are_sequences(doc):
    chains = doc._.coref_chains
    assert (len(chains), len(chains[0]), len(chains[1][0])) == (2, 3, 2)
    assert [chain.index for chain in chains.chains] == [0, 1]
    assert (list(chains[1][0]), chains[1][0][1], chains[1][0].root_index) == ([7, 9], 9, 7)
    assert chains[0].main == chains[0].mentions[chains[0].most_specific_mention_index] == chains[0][1]


def test_a_token_has_the_chains_that_it_heads_a_mention_of(doc):
    assert [[chain.index for chain in doc[i]._.coref_chains] for i in (0, 1, 7, 9)] == [[], [0], [0, 1], [1]]


def test_resolve(doc):
    resolve = doc._.coref_chains.resolve
    assert resolve(doc[1]) == resolve(doc[7]) == [doc[5]]
    assert resolve(doc[12]) == [doc[5], doc[9]]
    assert resolve(doc[5]) is resolve(doc[9]) is resolve(doc[2]) is None


def test_an_unresolved_doc_has_none_or_what_coreferee_stored():
    doc = spacy.blank("de")("Anna lacht.")
    assert doc._.coref_chains is doc[0]._.coref_chains is doc._.coref_resolved is None
    doc._.coref_chains, doc[0]._.coref_chains = "theirs", "also theirs"
    assert (doc._.coref_chains, doc[0]._.coref_chains) == ("theirs", "also theirs")


def test_mentions_are_equal_only_in_the_same_text(doc):
    other = spacy.blank("de")(doc.text.replace("Paul", "Karl"))
    write_chains(other, [chain.record for chain in doc._.coref_chains])
    assert doc._.coref_chains == doc.copy()._.coref_chains != other._.coref_chains
    assert doc._.coref_chains[0].mentions == list(doc._.coref_chains[0])
