import importlib.util
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

needs_extra = pytest.mark.skipif(not importlib.util.find_spec("spacy_transformers"), reason="needs the extra")


def links(doc):
    return {tuple(mention): mention.score for chain in doc._.coref_chains for mention in chain if mention.score}


@pytest.mark.parametrize("name", ["format-1", pytest.param("format-1-encoder", marks=needs_extra), "format-2"])
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_stored_ranker_still_gives_the_scores_that_it_gave(name, saved_again):
    folder, nlp = Path(__file__).with_name(name), spacy.blank("de")
    coref = nlp.add_pipe("coref_de", config={"model": str(folder)})
    if saved_again:
        coref.from_bytes(coref.to_bytes())
    for doc in DocBin().from_disk(folder / "resolved.spacy").get_docs(nlp.vocab):
        stored = links(doc)
        assert len(stored) > 10
        found = links(coref(doc))
        # Better markables may move a few links. A changed feature would move them all.
        assert sum(abs(found.get(heads, 0) - score) < 0.05 for heads, score in stored.items()) > 0.85 * len(stored)
