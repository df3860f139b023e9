import pytest
from scipy.stats import ttest_rel

from spacy_coref_de.evaluation import (
    Counts,
    align_corpora,
    compare_systems,
    count,
    count_by,
    entity_detection,
    judge,
    missed_by_all,
    only_entities,
    success_rate,
    third_person,
)

KEY = "[1 Angela Merkel] traf Eva Braun. [1 Die Kanzlerin] sprach. [1 Sie] lobte [1 ihren] Gast. Er dankte [1 ihr]."
WRONG_NAME = (
    "Angela Merkel traf [1 Eva Braun]. Die Kanzlerin sprach. [1 Sie] lobte [1 ihren] [2 Gast]. [2 Er] dankte ihr."
)
SKIPS_ONE = "[1 Angela Merkel] traf Eva Braun. Die Kanzlerin sprach. [1 Sie] lobte [1 ihren] Gast. Er dankte [1 ihr]."
NO_ANCHOR = "Angela Merkel traf Eva Braun. [1 Die Kanzlerin] sprach. [1 Sie] lobte [1 ihren] Gast. Er dankte [1 ihr]."


@pytest.fixture(scope="module")
def aligned(parser, labelled):
    responses = KEY, WRONG_NAME, SKIPS_ONE, NO_ANCHOR
    alignments = align_corpora([labelled(KEY)], *([labelled(each)] for each in responses), pipeline=parser)
    return dict(zip(responses, alignments, strict=True))


@pytest.mark.parametrize(
    ("response", "criterion", "outcomes"),
    [
        (WRONG_NAME, "any", "Kanzlerin:fn Sie:wl ihren:tp Er:fp ihr:fn"),
        (WRONG_NAME, "immediate", "Kanzlerin:fn Sie:wl ihren:tp Er:fp ihr:fn"),
        (WRONG_NAME, "inferred", "Kanzlerin:fn Sie:wl ihren:wl Er:fp ihr:fn"),
        (SKIPS_ONE, "any", "Kanzlerin:fn Sie:tp ihren:tp ihr:tp"),
        (SKIPS_ONE, "immediate", "Kanzlerin:fn Sie:wl ihren:tp ihr:tp"),
        (SKIPS_ONE, "inferred", "Kanzlerin:fn Sie:tp ihren:tp ihr:tp"),
        (SKIPS_ONE, "anchor", "Kanzlerin:fn Sie:tp ihren:tp ihr:tp"),
        (NO_ANCHOR, "inferred", "Kanzlerin:fn Sie:tp ihren:tp ihr:tp"),
        (NO_ANCHOR, "anchor", ""),
    ],
)
def test_outcomes(aligned, response, criterion, outcomes):
    assert " ".join(f"{each.mention.word}:{each.outcome}" for each in judge(aligned[response], criterion)) == outcomes


def test_counts_by_part_of_speech_and_lemma(aligned):
    judgements = judge(aligned[WRONG_NAME])
    assert count_by(judgements) == {"PPER": Counts(wl=1, fn=1, fp=1), "NN": Counts(fn=1), "PPOSAT": Counts(wl=1)}
    assert count_by(third_person(judgements), "lemma") == {
        "sie": Counts(wl=1, fn=1),
        "ihr": Counts(wl=1),
        "er": Counts(fp=1),
    }


def test_precision_recall_accuracy_and_success_rate(aligned):
    judgements = judge(aligned[WRONG_NAME], "any")
    counts = count(judgements)
    assert (counts.score.p, counts.score.r, counts.accuracy) == (1 / 3, 1 / 4, 1 / 2)
    assert success_rate(judgements, {("d", aligned[KEY][0].text.index("ihren"))}) == 1


def test_entity_detection(aligned):
    assert entity_detection(aligned[SKIPS_ONE]) == Counts(tp=1)
    assert entity_detection(aligned[WRONG_NAME]) == Counts(fn=1, fp=2)
    assert entity_detection(only_entities(aligned[WRONG_NAME], "PER")) == Counts(fn=1, fp=1)


def test_es_and_polite_sie_are_no_third_person_pronouns(parser, labelled):
    key = labelled("[1 Das Kind] schläft, [1 es] ist müde. [2 Herr Berg], wecken [2 Sie] [1 seine] Mutter!")
    [alignments] = align_corpora([key], [key], pipeline=parser)
    assert [each.mention.word for each in third_person(judge(alignments))] == ["seine"]


def test_comparison(aligned):
    first, second = (judge(aligned[response], "any") for response in (WRONG_NAME, SKIPS_ONE))
    result = compare_systems(first, second)
    assert result.transitions == {("wl", "tp"): 1, ("fp", "tn"): 1, ("fn", "tp"): 1}
    assert (result.difference, result.corrections, result.new_errors) == (3 / 5, 3, 0)
    assert result.p_value == pytest.approx(ttest_rel([0, 0, 1, 0, 0], [0, 1, 1, 1, 1]).pvalue)
    assert compare_systems(first, first) == (5, {}, 1)
    assert [(each.mention.word, outcomes) for each, outcomes in missed_by_all(first, second)] == [
        ("Kanzlerin", ["fn", "fn"])
    ]
