from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.output.marking import MAX_PIECES, bracketed, excerpt, other_forms, printable


def chains_at(*spans):
    return [ChainRecord((MentionRecord(start, end, ((start, end),)),)) for start, end in spans]


def drawn(text, chains):
    return "".join(
        piece if isinstance(piece, str) else "[" if piece.opens else f"]{piece.chain}"
        for piece in bracketed(text, chains)
    )


def test_nested_and_adjacent_mentions():
    assert drawn("abcdef", chains_at((0, 1), (0, 4), (4, 6))) == "[[a]0bcd]1[ef]2"


def test_a_crossing_mention_is_split():
    assert drawn("abcdef", chains_at((0, 3), (2, 5))) == "[ab[c]1]0[de]1f"


def test_many_crossings_give_linear_output():
    spans = [(at, 999 - at) for at in range(200)] + [(500 + at, 1000 + at) for at in range(200)]
    assert drawn("x" * 1200, chains_at(*spans)).count("[") <= MAX_PIECES * len(spans)


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(1, 20)), max_size=8))
def test_brackets_nest_and_stay_inside_their_mentions(extents):
    text = "abcdefghijklmnopqrst"
    chains = chains_at(*((start, min(start + length, len(text))) for start, length in extents))
    seen, unclosed, opened = "", [], set()
    for piece in bracketed(text, chains):
        if isinstance(piece, str):
            seen += piece
            continue
        assert piece.mention.start <= len(seen) <= piece.mention.end
        if piece.opens:
            unclosed.append(piece.chain)
            opened.add(piece.chain)
        else:
            assert unclosed.pop() == piece.chain
    assert (seen, unclosed, len(opened)) == (text, [], len(chains))


def test_control_characters_become_signs():
    assert printable("a\x1b[2J\x00\x9b\ud800\r\nb\tc") == "a␛[2J␀��\nb\tc"


def test_summaries_are_short(marked):
    assert excerpt("a\n b" + "c" * 100, 0, 104) == "a b" + "c" * 56 + "…"
    text, (chain,) = marked("[Sie]1p sagt, [Anna]1N komme, wenn [sie]1p will und [sie]1p kann.")
    assert other_forms(text, chain) == "sie ×2, Sie"
