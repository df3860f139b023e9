from pathlib import Path

import spacy
from spacy.tokens import DocBin

FORMAT_1 = Path(__file__).with_name("format-1")


def links(doc):
    return {tuple(mention): mention.score for chain in doc._.coref_chains for mention in chain if mention.score}


def test_a_ranker_of_format_1_still_gives_the_scores_that_it_gave():
    nlp = spacy.blank("de")
    coref = nlp.add_pipe("coref_de", config={"model": str(FORMAT_1)})
    for doc in DocBin().from_disk(FORMAT_1 / "resolved.spacy").get_docs(nlp.vocab):
        stored = links(doc)
        assert len(stored) > 10
        found = links(coref(doc))
        # Better markables may move a few links. A changed feature would move them all.
        assert sum(abs(found.get(heads, 0) - score) < 0.05 for heads, score in stored.items()) > 0.85 * len(stored)
