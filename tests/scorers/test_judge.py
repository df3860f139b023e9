from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.resolution.loop import Candidate, Discourse, resolve
from spacy_coref_de.scorers.ranker.judge import pass_doubt


def test_a_pronoun_passes_on_its_doubt_and_a_name_does_not(parser):
    paul, hans, pronoun, name = markables = read_passage(parser("Paul sah Hans. Er lachte. Paul ging.")).markables

    def rank(markable, discourse):
        scores = ((paul, 0.375), (hans, 0.125)) if markable in (pronoun, name) else ()
        return [Candidate(discourse.entities[other.index], other, score) for other, score in scores]

    resolve(markables, discourse := Discourse(), rank, lambda _, candidates: next(iter(candidates), None))
    assert pass_doubt([(0.5, pronoun), (0.25, name)], discourse) == [(0.375, pronoun), (0.25, name), (0.125, hans)]
