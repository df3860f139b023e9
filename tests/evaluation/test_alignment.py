import pytest
import spacy
from spacy.cli.evaluate import evaluate as benchmark_accuracy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_coref_de.corpora import Document, Mention, annotate, doc_from_document, write_corpus
from spacy_coref_de.evaluation import align_corpora, score_alignments, score_examples
from spacy_coref_de.texts import pieces as cutting


@pytest.fixture
def scores(parser, labelled):
    def score(key, response, unlabelled=(), **options):
        key, response = (labelled(each) if isinstance(each, str) else each for each in (key, response))
        key.unlabelled = list(unlabelled)
        return score_alignments(align_corpora([key], [response], pipeline=parser, **options)[0])

    return score


@pytest.mark.parametrize(
    ("response", "found"),
    [
        ("Wir sprachen mit der {1 Ministerin} Anna Berg über die Stadt. {1 Sie} lachte.", 1),
        ("Wir sprachen mit der Ministerin Anna {1 Berg} über die Stadt. {1 Sie} lachte.", 1),
        ("Wir sprachen mit [1 der Ministerin Anna Berg] über die Stadt. [1 Sie] lachte.", 1),
        ("Wir  sprachen mit der Ministerin [1 Anna Berg]\nüber die Stadt . [1 Sie] lachte .", 1),
        ("Wir sprachen mit der Ministerin Anna Berg über [1 die Stadt]. [1 Sie] lachte.", 0.5),
    ],
)
def test_heads_match_within_a_name_or_apposition(scores, response, found):
    key = "Wir sprachen [1 mit der Ministerin Anna Berg] über die Stadt. [1 Sie] lachte."
    assert scores(key, response)["mentions"].r == found


def test_a_group_is_not_its_first_member(scores, labelled):
    key = "[1 Paul und Maria] kamen spät. [1 Sie] lachten."
    group = Document("d", labelled(key).text, [[Mention(heads=((0, 4), (9, 14))), Mention(27, 30)]])
    assert scores(key, group)["conll"].f == 1
    assert scores(key, "[1 Paul] und Maria kamen spät. [1 Sie] lachten.")["muc"].f == 0


def test_a_possessive_is_not_the_head_of_its_phrase(scores):
    key = "[1 Paul] sucht [2 [1 seinen] Hund]. [2 Er] ist fort."
    assert scores(key, "{1 Paul} sucht {1 seinen} {2 Hund}. {2 Er} ist fort.")["conll"].f == 1


def test_unlabelled_kinds_are_left_out(scores):
    key = "[1 Die Frau], die dort steht, kenne ich aus meiner Schule. [1 Sie] freut sich."
    response = "[1 Die Frau], [1 die] dort steht, kenne [2 ich] aus [2 meiner] Schule. [1 Sie] freut [1 sich]."
    assert scores(key, response)["mentions"].p == pytest.approx(2 / 6)
    assert scores(key, response, ["relative", "speaker", "reflexive"])["conll"].f == 1
    with pytest.raises(ValueError, match="'relatives'"):
        scores(key, response, ["relatives"])


def test_exact_match_and_singletons(scores):
    key, response = "[1 Die Frau] sah [2 Paul]. [1 Sie] lachte.", "Die [1 Frau] sah [2 Paul]. [1 Sie] lachte."
    assert scores(key, response, match="exact")["mentions"].r == 1 / 2
    assert scores(key, response, match="exact", singletons=True)["mentions"].r == 2 / 3
    with pytest.raises(ValueError, match="without spans"):
        scores(key, "Die {1 Frau} sah Paul. {1 Sie} lachte.", match="exact")


def test_another_text_is_refused(scores):
    with pytest.raises(ValueError, match="another text"):
        scores("[1 Anna] kam. [1 Sie] lachte.", "[1 Anne] kam. [1 Sie] lachte.")


def test_documents_pair_by_id_then_by_text(labelled):
    keys = [labelled(f"[1 {name}] kam. [1 Sie] lachte.", name) for name in ("Anna", "Eva", "Ute")]
    responses = [labelled("[1 Eva] kam. [1 Sie] lachte.", "eva.txt"), keys[0]]
    with pytest.warns(UserWarning, match="lacks 1 of the key's documents, such as Ute"):
        [alignments] = align_corpora(keys, responses, match="exact", tagged=False, pipeline="never loaded")
    assert score_alignments(alignments)["muc"][:2] == (1, 2 / 3)
    with pytest.raises(ValueError, match="2 documents with the id 'Anna'"):
        align_corpora(keys, [keys[0], keys[0]])
    with pytest.raises(ValueError, match="No document"):
        align_corpora(keys, [])


def test_a_long_key_is_parsed_in_pieces(scores, monkeypatch):
    monkeypatch.setattr(cutting, "PIECE", 60)
    key, response = (
        "[1 Die junge Frau] kam. [1 Sie] lachte laut. " * 5,
        "Die junge {1 Frau} kam. {1 Sie} lachte laut. " * 5,
    )
    assert scores(key, response)["conll"].f == 1


def test_examples_with_an_unparsed_reference_of_other_tokens(parser, labelled):
    key = labelled("[1 Die Ministerin Anna Berg] sah Paul. [1 Sie] rief [1 ihren] Fahrer.")
    response = labelled("Die Ministerin Anna {1 Berg} sah {2 Paul}. {1 Sie} rief {2 ihren} Fahrer.")
    reference = annotate(Doc(parser.vocab, key.text.split(), [True] * 9 + [False]), key)
    unlabelled = Example(annotate(parser(key.text), response), parser.make_doc(key.text))
    result = score_examples([Example(annotate(parser(key.text), response), reference), unlabelled], other_option=1)
    assert (result["coref_pronoun_f"], result["coref_muc_p"], result["coref_muc_r"]) == (0.5, 0.5, 0.5)
    assert score_examples([unlabelled])["coref_conll_f"] is None


def test_foreign_references_count_even_without_clusters(parser, labelled):
    response = labelled("[1 Anna] kam. [1 Sie] lachte.")
    examples = [Example(annotate(parser(response.text), response), parser.make_doc(response.text)) for _ in range(2)]
    reference = examples[0].reference
    reference.spans["coref_clusters_1"] = [reference[0:1], reference[3:4]]
    reference.spans["sc"] = []
    result = score_examples(examples)
    assert (result["coref_muc_p"], result["coref_muc_r"]) == (0.5, 1)
    assert "spans_sc_per_type" not in result  # That table is a span categorizer's.


class LinksFirstAndFourthToken:
    score = staticmethod(score_examples)

    def __call__(self, doc):
        doc.spans["coref_clusters_1"] = [doc[0:1], doc[3:4]]
        return doc


def test_spacy_benchmark_accuracy_prints_the_scores(tmp_path, capsys, labelled):
    Language.factory("links_two_tokens", func=lambda nlp, name: LinksFirstAndFourthToken())
    nlp = spacy.blank("de")
    nlp.add_pipe("links_two_tokens")
    nlp.to_disk(tmp_path / "pipeline")
    key = labelled("[1 Anna] kam. [1 Sie] lachte.")
    assert nlp.evaluate([Example(nlp.make_doc(key.text), doc_from_document(nlp.vocab, key))])["coref_conll_f"] == 1
    write_corpus([key], tmp_path / "key.spacy")
    benchmark_accuracy(str(tmp_path / "pipeline"), tmp_path / "key.spacy", silent=False)
    assert "Coref CoNLL 100.00 100.00 100.00" in " ".join(capsys.readouterr().out.split())
