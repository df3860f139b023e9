"""Pass rates on the behaviour suite, by phenomenon.

python benchmarks/behaviour.py [MODEL ...] [--failures]
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import spacy
from spacy.language import Language

MARK = re.compile(r"\{(\+?\d)\}")


def read_cases() -> dict[str, list[str]]:
    cases: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            current = cases[line[2:]] = []
        elif line and not line.startswith("%"):
            current.append(line)
    return cases


def marked_offsets(case: str) -> Iterator[tuple[int, str]]:
    """Where each marked word begins in the plain text, and its mark."""
    for mark in MARK.finditer(case):
        before = MARK.sub("", case[: mark.start()])
        yield len(re.sub(r"[\w:*-]+$", "", before)), mark[1]


def passes(nlp: Language, case: str) -> bool:
    doc = nlp(MARK.sub("", case))
    chain_of = {frozenset(mention): chain.index for chain in doc._.coref_chains for mention in chain}
    mentions, groups = [], defaultdict(set)
    for offset, mark in marked_offsets(case):
        token = doc.char_span(offset, offset + 1, alignment_mode="expand")[0].i
        if mark.startswith("+"):
            groups[mark[1:]].add(token)
        else:
            mentions.append((mark, chain_of.get(frozenset([token]))))
    mentions += [(mark, chain_of.get(frozenset(heads))) for mark, heads in groups.items()]
    return all(chain is None for mark, chain in mentions if mark == "0") and all(
        (mark == other_mark) == (chain is not None and chain == other_chain)
        for (mark, chain), (other_mark, other_chain) in combinations(mentions, 2)
    )


def main(models: list[str], show_failures: bool) -> None:
    nlp, cases = spacy.load("de_core_news_md"), read_cases()
    passed: dict[str, list[int]] = defaultdict(list)
    for model in models:
        nlp.add_pipe("coref_de", config={"model": model})
        for phenomenon, texts in cases.items():
            failures = [text for text in texts if not passes(nlp, text)]
            passed[phenomenon].append(len(texts) - len(failures))
            for text in failures if show_failures else ():
                print(model, text, nlp(MARK.sub("", text))._.coref_chains.pretty_representation, sep="\t")
        nlp.remove_pipe("coref_de")
    rows = [[name, len(cases[name]), *counts] for name, counts in passed.items()]
    rows.append(["All", *map(sum, list(zip(*rows, strict=True))[1:])])
    for row in [["Phenomenon", "Texts", *models], ["---"] * (len(models) + 2), *rows]:
        print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main([name for name in sys.argv[1:] if name != "--failures"] or ["fast"], "--failures" in sys.argv)
