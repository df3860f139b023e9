import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.filters import certain_filter
from spacy_coref_de.resolution.loop import Candidate, Discourse, best_above, resolve
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, NEUTER, PLURAL, format_readings, parse_readings


def markable(kind, readings, **details):
    return Markable(kind, 0, 1, (0,), 0, **{"readings": readings, "allowed": readings} | details)


def entity(first, *others):
    result = Entity(first)
    for other in others:
        result.add(other)
    return result


def person(*names, gender):
    first_name = names[0] if len(names) > 1 else ""
    return markable("name", gender, names=names, first_name=first_name, name_gender=gender, animacy="person")


def latest_that_fits(anaphor, discourse):
    fitting = [e for e in dict.fromkeys(reversed(discourse.entities)) if not certain_filter(anaphor, e)]
    return [Candidate(e, e.last, 0.5**place) for place, e in enumerate(fitting, 1)]


def test_a_link_narrows_the_entity():
    berlin, sein, er = (
        markable("name", NEUTER),
        markable("possessive", MASCULINE | NEUTER),
        markable("personal", MASCULINE),
    )
    discourse = Discourse()
    resolve([berlin, sein, er], discourse, latest_that_fits, best_above(0))
    assert [e.mentions for e in dict.fromkeys(discourse.entities)] == [[berlin, sein], [er]]


def test_grammatical_and_natural_gender_may_alternate():
    girl = markable("noun", NEUTER, allowed=NEUTER | FEMININE, animacy="person", name_gender=FEMININE)
    known = entity(girl, markable("relative", NEUTER))
    assert certain_filter(markable("personal", FEMININE), known) == ""
    assert certain_filter(markable("personal", MASCULINE), known) == "agreement"


def test_binding_excludes_the_whole_entity_of_a_co_argument():
    known = entity(markable("noun", MASCULINE, clause=1), markable("personal", MASCULINE, clause=5, is_argument=True))
    assert certain_filter(markable("personal", MASCULINE, clause=5, is_argument=True), known) == "binding"
    assert certain_filter(markable("possessive", MASCULINE, clause=5), known) == ""


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        (person("barbara", "wagner", gender=FEMININE), "other name"),
        (person("peter", "wagner", gender=MASCULINE), "other name"),
        (person("patrick", "berg", gender=MASCULINE), "other name"),
        (person("tom", gender=MASCULINE), "other name"),
        (person("p.", "wagner", gender=MASCULINE), ""),
        (person("patrick", gender=MASCULINE), ""),
    ],
)
def test_names(other, verdict):
    assert certain_filter(other, entity(person("patrick", "wagner", gender=MASCULINE))) == verdict


@given(st.lists(st.sampled_from([MASCULINE, FEMININE, PLURAL, MASCULINE | NEUTER, FEMININE | PLURAL]), max_size=30))
def test_the_pronouns_of_an_entity_always_share_a_reading(readings):
    discourse = Discourse()
    resolve([markable("personal", reading) for reading in readings], discourse, latest_that_fits, best_above(0))
    assert len(discourse.entities) == len(readings)
    for found in discourse.entities:
        assert all(mention.readings & found.readings == found.readings for mention in found.mentions)


@given(st.integers(1, 511))
def test_readings_survive_being_written(readings):
    assert parse_readings(format_readings(readings)) == readings
