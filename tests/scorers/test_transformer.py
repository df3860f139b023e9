import importlib.util
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.training import Example
from thinc.api import Adam

from spacy_coref_de.chains.storage import read_chains
from spacy_coref_de.corpora import doc_from_document, read_corpus
from spacy_coref_de.pipeline.factories import make_ranker
from spacy_coref_de.scorers.ranker import scorer

CORPUS = Path(__file__).parents[2] / "corpus" / "dev.jsonl"
TEXT = "Anna Berg leitet die Firma. Sie hat sie 2019 gegründet."
needs_extra = pytest.mark.skipif(not importlib.util.find_spec("spacy_transformers"), reason="needs the extra")


@pytest.fixture(scope="module")
def trf():
    return spacy.blank("de").add_pipe("coref_de", config={"model": "trf"})


def texts(doc):
    return [[mention.span.text for mention in chain] for chain in doc._.coref_chains]


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(scorer, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"\[transformers\]"):
        spacy.blank("de").add_pipe("coref_de", config={"model": "trf"})


@needs_extra
def test_it_resolves_also_after_saving_and_pickling(trf, parser):
    restored = spacy.blank("de").add_pipe("coref_de").from_bytes(trf.to_bytes())
    assert texts(restored(parser(TEXT))) == [["Anna Berg", "Sie"], ["die Firma", "sie"]]
    assert read_chains(pickle.loads(pickle.dumps(trf))(parser(TEXT))).chains == read_chains(trf(parser(TEXT))).chains


@needs_extra
def test_the_end_of_a_text_of_many_windows_is_resolved(trf, parser):
    articles = [json.loads(line)["text"] for line in CORPUS.read_text(encoding="utf-8").splitlines()[:4]]
    doc = trf(parser("\n\n".join([*articles, "Trude Hollerbach kaufte ein Fahrrad. Sie stellte es in den Keller."])))
    assert ["ein Fahrrad", "es"] in texts(doc)


@needs_extra
@pytest.mark.parametrize("text", ["", "\n", "Er \u00ad \u200b 😀 sah ihn.", "Er sah " + "-x" * 800 + " und ihn. " * 3])
def test_odd_tokens(trf, parser, text):
    assert trf(parser(text))._.coref_chains is not None


@needs_extra
@given(st.lists(st.integers(0, 12), min_size=1, max_size=600), st.data())
def test_windows_cover_each_token_once_and_fit_the_model(sizes, data):
    from spacy_coref_de.scorers.ranker.transformer import windows

    first = data.draw(st.integers(0, len(sizes) - 1))
    found = list(windows(np.array(sizes), first, len(sizes)))
    assert [token for window in found for token in range(window.core, window.core_end)] == list(
        range(first, len(sizes))
    )
    assert all(sum(sizes[window.start : window.end]) <= 510 for window in found)


@needs_extra
def test_a_word_is_encoded_alike_however_much_text_lies_before_its_window():
    from spacy_coref_de.scorers.ranker.transformer import TransformerEncoder

    encoder, tokenize = TransformerEncoder("deepset/gbert-base", (2,), 1, 0), spacy.blank("de")

    def encode(sentences_before):
        doc = tokenize("Es regnet. " * sentences_before + "Anna sah den Hund und rief ihn.")
        dog, him = len(doc) - 5, len(doc) - 2
        return encoder.encode(doc, np.array([dog, him]), np.array([[1, dog]]), {}, False)[:2]

    for near, far in zip(encode(50), encode(500), strict=True):
        assert near.std(axis=1).min() > 0.01
        np.testing.assert_array_equal(near, far)


def train(prepare, parser, encoder):
    nlp = spacy.blank("de", vocab=parser.vocab)
    coref = nlp.add_pipe("coref_de")
    document = next(read_corpus(CORPUS.with_name("train.jsonl")))
    examples = [Example(prepare(parser(document.text)), doc_from_document(parser.vocab, document))]
    coref.initialize(lambda: examples, scorer=make_ranker({}, encoder, 1, 0, 0.5, "fast"))
    optimizer = nlp.create_optimizer()
    losses = [coref.update(examples, sgd=optimizer)["coref_de"] for _ in range(5)]
    assert losses[-1] < losses[0]
    return coref


@needs_extra
def test_a_ranker_that_is_given_an_encoder_begins_with_the_chains_of_its_start(nlp, parser):
    encoder = {"name": "deepset/gbert-base", "layers": [2], "frozen": 1, "rank": 2}
    coref = spacy.blank("de").add_pipe("coref_de")
    build = make_ranker({"mention": 160}, encoder, 1, 0, coref.scorer.threshold, start="fast")
    coref.scorer = build([(coref.read(parser(TEXT)), {})])
    assert texts(coref(parser(TEXT))) == texts(nlp(TEXT)) != []


@needs_extra
def test_adapters_are_trained(parser):
    coref = train(lambda doc: doc, parser, {"name": "deepset/gbert-base", "layers": [2], "frozen": 1, "rank": 2})
    adapters = [array for name, array in coref.scorer.network.weights().items() if name.endswith(".up")]
    assert len(adapters) == 6
    assert all(array.any() for array in adapters)


@needs_extra
def test_a_ranker_in_training_resolves_with_its_latest_adapters(parser):
    coref = train(lambda doc: doc, parser, {"name": "deepset/gbert-base", "layers": [2], "frozen": 1, "rank": 2})
    document = next(read_corpus(CORPUS.with_name("train.jsonl")))
    example = Example(parser(document.text), doc_from_document(parser.vocab, document))
    coref.update([example])
    before = coref.predict([example.predicted])
    coref.finish_update(Adam(0.005))
    restored = spacy.blank("de").add_pipe("coref_de").from_bytes(coref.to_bytes())
    assert before != coref.predict([example.predicted]) == restored.predict([example.predicted])


@needs_extra
def test_a_pipelines_own_transformer_can_be_shared(parser, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizerFast

    tokenizer = BertTokenizerFast.from_pretrained("deepset/gbert-base")
    tokenizer.save_pretrained(tmp_path)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(tmp_path)
    own = spacy.blank("de")
    transformer = own.add_pipe("transformer", config={"model": {"name": str(tmp_path)}})
    own.initialize()
    coref = train(transformer, parser, {"name": "pipeline"})
    assert coref.scorer.network.shape.context == 16
    assert coref(transformer(parser(TEXT)))._.coref_chains is not None
    with pytest.raises(ValueError, match="trf_data"):
        coref(parser(TEXT))
