import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.german.arguments import RELATIONS, Slot
from spacy_coref_de.semantics.graph import build_graph, export_graph
from spacy_coref_de.semantics.selection import Selection, row_number


class Model:
    """A graph of (noun, verb, relation) counts, with the thesis's formulas written out as a reference."""

    def __init__(self, counts):
        self.counts = counts
        tuples = {(noun, Slot(verb, relation)): count for (noun, verb, relation), count in counts.items()}
        self.nouns, self.verbs, arrays = export_graph(build_graph(tuples, least_noun=1, least_predicate=1))
        self.selection = Selection(arrays, len(self.verbs))

    def row(self, word, relation):
        return row_number((self.nouns if word in self.nouns else self.verbs).index(word), RELATIONS.index(relation))

    def compatibility(self, noun, verb, relation):
        count = self.counts[noun, verb, relation]
        of_verb = max(c for (_, v, r), c in self.counts.items() if (v, r) == (verb, relation))
        of_noun = max(c for (n, _, r), c in self.counts.items() if (n, r) == (noun, relation))
        return (count / of_verb + count / of_noun) / 2

    def neighbours(self, word, relation):
        edges = [(n, v) for n, v, r in self.counts if r == relation and word in (n, v)]
        return {v if n == word else n: self.compatibility(n, v, relation) for n, v in edges}

    def similarity(self, first, second):
        a, b = self.neighbours(*first), self.neighbours(*second)
        return sum(a[key] + b[key] for key in a.keys() & b.keys()) / (sum(a.values()) + sum(b.values()))


def test_the_thesis_example_of_a_barking_dog():
    model = Model(
        {("hund", "bellen", "subject"): 261, ("hund", "kommen", "subject"): 440, ("fuchs", "bellen", "subject"): 9}
    )
    count, compatibility = model.selection.edge(model.row("hund", "subject"), model.row("bellen", "subject"))
    assert (count, round(compatibility, 1)) == (261, 0.8)
    assert compatibility == pytest.approx((1 + 261 / 440) / 2)
    assert model.selection.edge(model.row("fuchs", "subject"), model.row("kommen", "subject")) == (0, 0)
    assert model.selection.edge(model.row("hund", "object"), model.row("bellen", "object")) == (0, 0)


def test_an_unseen_noun_borrows_from_its_most_similar_sibling():
    fruit, other = ["kaufen", "schälen", "ernten", "schneiden", "wiegen"], ["kaufen", "lesen", "drucken", "binden"]
    counts = {(noun, verb, "object"): 2 for noun in ("apfel", "banane") for verb in fruit}
    counts |= {("buch", verb, "object"): 3 for verb in other}
    model = Model(counts | {("apfel", "essen", "object"): 1, ("buch", "essen", "object"): 4})
    expected = model.compatibility("apfel", "essen", "object") * model.similarity(
        ("apfel", "object"), ("banane", "object")
    )
    found = model.selection.sibling_compatibility(model.row("banane", "object"), model.row("essen", "object"))
    assert found == pytest.approx(expected, abs=1 / 255)


def test_rare_words_stay_out_of_the_graph():
    graph = build_graph(
        {
            ("hund", Slot("bellen", "subject")): 10,
            ("reh", Slot("bellen", "subject")): 2,
            ("hund", Slot("jaulen", "subject")): 9,
        }
    )
    assert list(graph.edges(keys=True, data="count")) == [("hund", "bellen", "subject", 10)]


edges = st.tuples(st.sampled_from("abcde"), st.sampled_from("tuvwxyz"), st.sampled_from(RELATIONS[:2]))


@given(st.dictionaries(edges, st.integers(1, 50), min_size=1))
def test_the_arrays_agree_with_the_formulas(counts):
    model = Model(counts)
    selection, row = model.selection, model.row
    noun, verb, relation = next(iter(counts))
    for n, v, r in counts:
        assert selection.edge(row(n, r), row(v, r)) == (counts[n, v, r], pytest.approx(model.compatibility(n, v, r)))
        expected = model.similarity((noun, relation), (n, r))
        assert selection.noun_similarity(row(noun, relation), row(n, r)) == pytest.approx(expected, abs=1e-5)
        expected = model.similarity((verb, relation), (v, r))
        assert selection.slot_similarity(row(verb, relation), row(v, r)) == pytest.approx(expected, abs=1e-5)
        if r == relation and len(arguments := model.neighbours(v, r)) <= 3:
            expected = sum(model.similarity((noun, r), (other, r)) for other in arguments) / len(arguments)
            assert selection.best_argument_similarity(row(noun, r), row(v, r)) == pytest.approx(expected, abs=1e-5)
