"""Readings: the ways in which a word can be understood, as a set of bits."""

MASCULINE, FEMININE, NEUTER, PLURAL, SPEAKER, SPEAKERS, HEARER, HEARERS, POLITE = (1 << bit for bit in range(9))
SINGULAR = MASCULINE | FEMININE | NEUTER
THIRD_PERSON = SINGULAR | PLURAL
FIRST_PERSON = SPEAKER | SPEAKERS
SECOND_PERSON = HEARER | HEARERS | POLITE

_BITS = {
    "masc": MASCULINE,
    "fem": FEMININE,
    "neut": NEUTER,
    "plur": PLURAL,
    "1sg": SPEAKER,
    "1pl": SPEAKERS,
    "2sg": HEARER,
    "2pl": HEARERS,
    "polite": POLITE,
}


def narrow(readings: int, evidence: int) -> int:
    """Keep the readings that the evidence allows, unless it allows none."""
    return readings & evidence or readings


def format_readings(readings: int) -> str:
    return "|".join(name for name, bit in _BITS.items() if readings & bit)


def parse_readings(text: str) -> int:
    names = set(text.split("|"))
    if not names <= _BITS.keys():
        raise ValueError(f"{text!r} is not a set of readings. Join any of {', '.join(_BITS)} with '|'.")
    return sum(_BITS[name] for name in names)
