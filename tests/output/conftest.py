import re

import pytest

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.chains.storage import write_chains

MARK = re.compile(r"\[|\](\d)([nNgpqr])(\?)?|\*")
KINDS = {"N": "name", "n": "noun", "g": "group", "p": "personal", "q": "possessive", "r": "relative"}
SPECIFICITY = {"name": 0, "noun": 1, "group": 1}


def read_marked(marked):
    """Text and chains from "[Anna]1N sah [den Mann* am Tor]2n. [Sie]1p? …".

    The digit is the chain, the letter the kind, and "?" an unsure link. A head is the last word, or ends at "*".
    """
    text, unclosed, found, offset = "", [], {}, 0
    for mark in MARK.finditer(marked):
        text += marked[offset : mark.start()]
        offset = mark.end()
        if mark[0] == "[":
            unclosed.append((len(text), []))
            continue
        last_word = re.search(r"[^\s„»]+$", text).span()
        if mark[0] == "*":
            unclosed[-1][1].append(last_word)
        else:
            start, heads = unclosed.pop()
            mention = MentionRecord(
                start, len(text), tuple(heads or [last_word]), KINDS[mark[2]], 0.3 if mark[3] else 0.9
            )
            found.setdefault(mark[1], []).append(mention)
    chains = []
    for _, (first, *others) in sorted(found.items()):
        mentions = (first._replace(score=None), *(other._replace(antecedent=at) for at, other in enumerate(others)))
        main = min(range(len(mentions)), key=lambda at: SPECIFICITY.get(mentions[at].kind, 2))
        chains.append(ChainRecord(mentions, main))
    return text + marked[offset:], chains


@pytest.fixture(scope="session")
def marked():
    return read_marked


@pytest.fixture(scope="session")
def marked_doc(parser):
    """A really parsed Doc with the marked chains."""

    def parse(marked, pipeline=parser):
        text, chains = read_marked(marked)
        doc = pipeline(text)
        write_chains(doc, chains)
        return doc

    return parse
