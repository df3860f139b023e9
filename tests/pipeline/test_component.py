import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

from spacy_coref_de.chains.storage import read_chains
from spacy_coref_de.scorers.store import find_model

TEXT = "Anna Berg leitet die Firma. Sie hat sie 2019 gegründet."
CHAINS = [["Anna Berg", "Sie"], ["die Firma", "sie"]]
CORPUS = Path(__file__).parents[2] / "corpus" / "dev.jsonl"
ARTICLES = [json.loads(line)["text"] for line in CORPUS.read_text(encoding="utf-8").splitlines()[:6]]


def texts(doc):
    return [[mention.span.text for mention in chain] for chain in doc._.coref_chains]


def records(doc):
    return list(read_chains(doc).chains)


def pipe(name="coref_de", **config):
    return spacy.blank("de").add_pipe(name, config=config)


@pytest.mark.parametrize("name", ["de_core_news_sm", "de_core_news_md", "de_core_news_lg"])
def test_every_german_pipeline_works_whatever_it_is_called(name):
    if not spacy.util.is_package(name):
        pytest.skip(f"needs {name}")
    nlp = spacy.load(name)
    nlp.meta["name"] = "mine"
    nlp.rename_pipe("parser", "syntax")
    nlp.add_pipe("coref_de")
    assert texts(nlp(TEXT)) == CHAINS


def test_entities_and_lemmas_are_optional(nlp):
    assert texts(nlp(TEXT, disable=["ner", "lemmatizer"])) == CHAINS


def test_links_have_antecedents_scores_and_runners_up(nlp):
    doc = nlp(ARTICLES[0])
    mentions = [mention for chain in doc._.coref_chains for mention in chain]
    linked = [mention for mention in mentions if mention.antecedent is not None]
    assert len(linked) == len(mentions) - len(doc._.coref_chains)
    assert any(mention.alternatives for mention in linked)
    for mention in linked:
        scores = [mention.score, *(other.score for other in mention.alternatives)]
        assert scores == sorted(scores, reverse=True)
        assert 0 < sum(scores) <= 1.002


def test_a_higher_threshold_keeps_fewer_and_surer_links(parser):
    def scores(threshold):
        chains = pipe(threshold=threshold)(parser(ARTICLES[0]))._.coref_chains
        return [mention.score for chain in chains for mention in chain if mention.score is not None]

    assert min(scores(0.9)) >= 0.9
    assert len(scores(0.9)) < len(scores(0.2))


def test_reflexives_join_their_subject_on_request(parser):
    assert texts(pipe()(parser("Paul und Maria freuen sich."))) == []
    assert texts(pipe(reflexives=True)(parser("Paul und Maria freuen sich."))) == [["Paul und Maria", "sich"]]


def test_a_familiar_name_stays_one_chain(nlp):
    text = "\n\n".join(f"{article[:600]}\n\nTrude Hollerbach lachte. Dann schwieg Trude." for article in ARTICLES * 2)
    doc = nlp(text)
    assert len({chain.index for token in doc if token.text == "Hollerbach" for chain in token._.coref_chains}) == 1


@pytest.mark.parametrize(
    ("setting", "message"), [({"model": "fsat"}, "no model 'fsat'"), ({"threshold": 60.0}, "from 0 to 1")]
)
def test_bad_settings_are_named(parser, setting, message):
    with pytest.raises(ValueError, match=message):
        pipe(**setting)(parser(TEXT))


def test_another_language_is_refused():
    with pytest.raises(ValueError, match=r"German pipeline.*'en'"):
        spacy.blank("en").add_pipe("coref_de")


@pytest.mark.parametrize("component", ["parser", "tagger", "morphologizer"])
def test_a_missing_component_is_named(nlp, component):
    with pytest.raises(ValueError, match=f"needs a {component}"):
        nlp(TEXT, disable=[component])


def test_a_missing_tagger_is_named_even_if_line_breaks_got_a_tag(nlp):
    with pytest.raises(ValueError, match="needs a tagger"):
        nlp(f"Bericht\n\n{TEXT}", disable=["tagger"])


def test_universal_dependencies_are_refused(parser):
    annotations = {"tags": ["PPER", "VVFIN"], "morphs": ["Number=Sing"] * 2, "deps": ["nsubj", "ROOT"], "heads": [1, 1]}
    with pytest.raises(ValueError, match="TIGER"):
        pipe()(Doc(parser.vocab, ["Er", "kommt"], **annotations))


def test_two_processes_give_the_same_chains(nlp):
    expected = [records(nlp(text)) for text in ARTICLES]
    assert [records(doc) for doc in nlp.pipe(ARTICLES, n_process=2, batch_size=1)] == expected


def test_a_saved_pipeline_carries_its_weights(parser, tmp_path):
    shutil.copytree(find_model("fast"), tmp_path / "mine")
    nlp = spacy.blank("de")
    nlp.add_pipe("tok2vec").initialize(lambda: [Example.from_dict(nlp.make_doc("Wort"), {})])  # Inspects later pipes.
    expected = records(nlp.add_pipe("coref_de", config={"model": str(tmp_path / "mine")})(parser(ARTICLES[0])))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "mine")
    copies = [
        spacy.load(tmp_path / "saved").get_pipe("coref_de"),
        pipe(model=str(tmp_path / "saved")),
        pipe(model="salience").from_bytes(nlp.get_pipe("coref_de").to_bytes()),
        pickle.loads(pickle.dumps(nlp.get_pipe("coref_de"))),
    ]
    assert [records(copy(parser(ARTICLES[0]))) for copy in copies] == [expected] * 4


def test_a_model_of_a_later_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 3, "type": "ranker"}')
    with pytest.raises(ValueError, match="Upgrade"):
        pipe(model=str(tmp_path))


def test_spacy_finds_the_pipe_and_nothing_heavy_is_imported():
    program = """
import sys, spacy
nlp = spacy.blank("de")
assert "spacy_coref_de.german" not in sys.modules
nlp.add_pipe("coref_de")
assert not {"gensim", "networkx", "sklearn", "udapi", "ray", "spacy_coref_de.evaluation"} & set(sys.modules)
assert "spacy_coref_de.scorers.ranker.transformer" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


WORDS = 'er sie ihr sein ich Sie der die das Anna Berg von und Hund sagte sich , . : „ “ " » ( - 😀 ’s 3'


@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "\n\n", " ", "\t"]), max_size=40), st.sampled_from([" ", ""]))
def test_any_text_gives_well_formed_chains(nlp, words, gap):
    doc = nlp(gap.join(words))
    heads = [tuple(mention) for chain in doc._.coref_chains for mention in chain]
    assert len(heads) == len(set(heads))
    for chain in doc._.coref_chains:
        assert len(chain) > 1
        assert [mention.root_index for mention in chain] == sorted(mention.root_index for mention in chain)
        assert all(mention.span.start <= head < mention.span.end for mention in chain for head in mention)
    assert records(doc.copy()) == records(doc)


def test_a_word_with_an_empty_lemma_stands_for_itself(nlp, parser):
    blank, spelled = parser(ARTICLES[0]), parser(ARTICLES[0])
    for token in blank:
        if token.tag_ in ("ADJA", "CARD", "VVFIN"):
            token.lemma_, spelled[token.i].lemma_ = "", token.text
    coref = nlp.get_pipe("coref_de")
    assert records(coref(blank)) == records(coref(spelled))


@pytest.mark.parametrize("piece", ["er sie ihn ", "Anna und ", "„Ich ", "des Hauses ", "Hans "])
def test_thousands_of_markables_in_one_sentence(nlp, piece):
    assert nlp(piece * 1000)._.coref_chains is not None
