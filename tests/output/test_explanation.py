import pytest
import spacy

TEXT = "Die Ärztin wartete. Der Anwalt kam zu spät. Der Richter tadelte ihn."


@pytest.mark.parametrize("model", ["fast", "salience"])
def test_candidates_and_filters_are_named(parser, model):
    coref = spacy.blank("de").add_pipe("coref_de", config={"model": model})
    doc = coref(parser(TEXT))
    explanation = coref.explain(doc[-2])
    (chain,) = doc[-2]._.coref_chains
    assert explanation.antecedent.text == explanation.candidates[0].span.text == "Der Anwalt"
    assert round(explanation.candidates[0].score, 3) == chain[-1].score
    removed = {span.text: name for span, name in explanation.removed}
    assert (removed["Der Richter"], removed["Die Ärztin"]) == ("binding", "agreement")
    assert bool(explanation.candidates[0].factors) == (model == "salience")
    assert "removed by binding: Der Richter" in str(explanation)


def test_a_first_mention_and_a_verb(nlp):
    doc, coref = nlp(TEXT), nlp.get_pipe("coref_de")
    assert "new entity" in str(coref.explain(doc[0:2]))
    assert coref.explain(doc[2]) is None


def test_a_span_picks_the_markable_of_its_extent(nlp):
    doc, coref = nlp("Paul und Maria heiraten."), nlp.get_pipe("coref_de")
    assert (coref.explain(doc[0:3]).kind, coref.explain(doc[0]).kind) == ("group", "name")
