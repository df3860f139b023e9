import pytest
from spacy.tokens import DocBin

from spacy_coref_de.chains.storage import read_chains
from spacy_coref_de.corpora import Document, Mention, annotate, document_from_doc, read_corpus

TEXT = "Anna Berg und Paul kamen.\nSie lachten, sie am meisten."


def test_annotate_fills_in_what_storage_needs(parser):
    group, name = Mention(heads=((5, 9), (14, 18))), Mention(0, 9)
    chains = [[Mention(26, 29), group], [name, Mention(heads=((39, 42),))]]
    doc = annotate(parser(TEXT), Document("d", TEXT, chains, unlabelled=["relative"]))
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["Berg und Paul", "Sie"]
    assert read_chains(doc).chains[0].mentions[0].heads == ((0, 9),)
    document = document_from_doc(doc)
    assert (document.id, document.unlabelled) == ("d", ["relative"])
    assert [chain[0] for chain in document.chains] == [name, Mention(5, 18, group.heads)]


def test_annotate_refuses_another_text(parser):
    with pytest.raises(ValueError, match="differs"):
        annotate(parser.make_doc("Anna kam."), Document("d", TEXT))


def test_clusters_of_another_program_are_read(parser, tmp_path):
    doc = parser.make_doc(TEXT)
    doc.spans["coref_clusters_10"] = [doc[3:4]]
    doc.spans["coref_clusters_2"] = [doc[0:2], doc[10:11]]
    doc.spans["coref_head_clusters_1"] = [doc[1:2]]
    DocBin(docs=[doc]).to_disk(tmp_path / "other.spacy")
    [document] = read_corpus(tmp_path / "other.spacy")
    assert (document.id, document.chains) == ("other-1", [[Mention(0, 9), Mention(39, 42)], [Mention(14, 18)]])
