"""Matching labelled mentions to markables."""

import pytest

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.scorers.answers import find_answers


def chain(text, *phrases):
    spans = [(text.index(phrase), text.index(phrase) + len(phrase)) for phrase in phrases]
    return ChainRecord(tuple(MentionRecord(*span, heads=(span,)) for span in spans))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("text", "thing", "event"),
    [
        (
            "Der Bäcker schloss den Laden. Das ärgerte seine Kunden.",
            ("Der Bäcker", "seine"),
            ("Der Bäcker schloss den Laden", "Das"),
        ),
        (
            "Die Ärztin weiß, dass sie gehen muss. Das ist bitter.",
            ("Die Ärztin", "sie"),
            ("dass sie gehen muss", "Das"),
        ),
    ],
)
def test_a_labelled_clause_does_not_take_its_subject_out_of_its_chain(parser, text, thing, event, step):
    chains = [chain(text, *thing), chain(text, *event)][::step]
    doc = parser(text)
    answers = find_answers(read_passage(doc, reflexives=False), chains)
    number = chains.index(chain(text, *thing))
    assert {doc[m.start : m.end].text for m in answers if answers[m] == number} == set(thing)
