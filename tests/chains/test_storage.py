import pickle
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_coref_de.chains.storage import read_chains

TEXT = (
    "Anna Berg leitet die Firma. Sie hat sie 2019 gegründet. Paul und Maria helfen ihr, denn sie mögen die Arbeit. "
    "„Ich bin stolz auf mein Team“, sagte Berg."
)


def records(doc):
    return list(read_chains(doc).chains)


def texts(doc):
    return [[mention.span.text for mention in chain] for chain in doc._.coref_chains]


def clusters(doc):
    return [[span.text for span in group] for name, group in doc.spans.items() if name.startswith("coref_clusters_")]


def fresh_vocab():
    return spacy.blank("de").vocab


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(fresh_vocab())),
        lambda doc: Doc(fresh_vocab()).from_bytes(doc.to_bytes()),
        lambda doc: Doc(fresh_vocab()).from_json(doc.to_json()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
    ],
    ids=["DocBin", "bytes", "json", "pickle", "copy"],
)
def test_chains_survive_storage(nlp, copy):
    doc = nlp(TEXT)
    assert len(records(doc)) >= 2
    assert records(copy(doc)) == records(doc)


def test_a_second_run_replaces_the_first(nlp):
    doc = nlp(TEXT)
    expected = records(doc)
    doc.spans["coref_clusters_99"] = [doc[:1]]
    assert records(nlp.get_pipe("coref_de")(doc)) == expected
    assert clusters(doc) == texts(doc)


def test_chains_survive_merging_and_splitting_tokens(nlp):
    doc = nlp(TEXT)
    expected = texts(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[3:5])
    with doc.retokenize() as retokenizer:
        year = next(token for token in doc if token.text == "2019")
        retokenizer.split(year, ["20", "19"], heads=[(year, 1), year.head])
    assert texts(doc) == expected == clusters(doc)
    assert doc._.coref_chains.resolve(doc[4]) == [doc[0]]


@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
def test_chains_survive_a_merge_that_leaves_spans_past_the_end(nlp, merger):
    doc = nlp("Anna Berg traf Karl Heinz Müller. Er grüßte sie")
    expected = texts(doc)
    assert expected[0] == ["Anna Berg", "sie"]
    doc = spacy.blank("de").add_pipe(merger)(doc)
    assert texts(doc) == expected == texts(doc.copy())


def test_joined_docs_keep_their_chains_apart(nlp):
    docs = [nlp(TEXT), nlp("Es regnet."), nlp("Der Hund bellt, weil er Hunger hat.")]
    joined = Doc.from_docs(docs)
    assert texts(joined) == texts(docs[0]) + texts(docs[2]) == clusters(joined)
    assert joined._.coref_chains[-1][1].score == docs[2]._.coref_chains[0][1].score


def test_chains_can_be_read_inside_a_memory_zone_again_and_again(nlp):
    expected = texts(nlp(TEXT))
    for _ in range(2):
        with nlp.memory_zone():
            assert texts(nlp(TEXT).copy()) == expected


def test_a_later_format_is_refused(parser):
    doc = parser("Anna lacht.")
    doc.spans["coref_de"] = [Span(doc, 0, 1, "format", kb_id="2")]
    with pytest.raises(ValueError, match="Upgrade"):
        read_chains(doc)


def test_format_1_stays_readable():
    (doc,) = DocBin().from_disk(Path(__file__).with_name("format-1.spacy")).get_docs(fresh_vocab())
    assert texts(doc) == [["Paul und Maria", "Sie"], ["Anna Berg", "ihr"]]
    group, name = doc._.coref_chains
    assert group[0].token_indexes == [0, 2]
    assert (name.main.kind, name[1].antecedent, name[1].score) == ("name", name[0], 0.75)
    assert [(other.span.text, other.score) for other in name[1].alternatives] == [("Maria", 0.2)]
