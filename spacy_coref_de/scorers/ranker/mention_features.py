"""What the network sees of one markable: categories, and the words around it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from spacy_coref_de.german.lexicon import look_up_noun
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.german.syntax import NOUN_TAGS, Clause, Syntax
from spacy_coref_de.german.vectors import vector_row
from spacy_coref_de.resolution.markable import NOMINAL_KINDS, POSSESSIVE, Markable

Categories = dict[str, Sequence[str | int]]

# How many dimensions of each word's vector are read: the head, its title or first name, the verb, the noun that it
# belongs to, its first modifier, another argument of the verb, and two words to either side.
WORD_WIDTHS = (128, 64, 64, 48, 32, 32, 16, 32, 32, 16)
_BUCKETS = [0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8]


def bucket(count: int) -> int:
    return _BUCKETS[count] if 0 <= count < 20 else 8 if count > 0 else 0


class Vocabulary:
    """The row of each category's values in the network's table. Row 0 stands for all that training did not see."""

    def __init__(self, values: dict[str, list[str | int]]) -> None:
        self.values = values
        self.size = 1
        self._rows = {}
        for name, known in values.items():
            self._rows[name] = dict(zip(known, range(self.size, self.size + len(known)), strict=True))
            self.size += len(known)

    @classmethod
    def collect(cls, samples: Iterable[Categories], least: int) -> "Vocabulary":
        counts: dict[str, Counter[str | int]] = {}
        for categories in samples:
            for name, values in categories.items():
                counts.setdefault(name, Counter()).update(values)
        return cls({name: [value for value, n in seen.items() if n >= least] for name, seen in counts.items()})

    def rows(self, categories: Categories) -> np.ndarray:
        columns = [list(map(rows.get, categories[name], repeat(0))) for name, rows in self._rows.items()]
        return np.array(columns, np.int32).T


def categorize(passage: Passage, markables: list[Markable], earlier: Sequence[int], later: Sequence[int]) -> Categories:
    """`earlier` and `later` count each markable's head word in the text before it and in the rest of the passage."""
    syntax, shift = passage.syntax, passage.origin.token
    tags, deps, words, children = syntax.tags, syntax.deps, syntax.words, syntax.children
    roots = [m.root - shift for m in markables]
    starts = [m.start - shift for m in markables]
    clauses = [syntax.clauses[root] for root in roots]
    sentences, length = syntax.sentences, len(syntax)
    return {
        "kind": [m.kind + "?" * m.doubtful for m in markables],
        "word": [m.lemma for m in markables],
        "tag": [tags[m.heads[0] - shift] for m in markables],
        "dep": [deps[root] for root in roots],
        "morph": [
            syntax.morphs[root] if m.kind != POSSESSIVE else "" for m, root in zip(markables, roots, strict=True)
        ],
        "role": [m.role + m.host_role for m in markables],
        "readings": [m.readings for m in markables],
        "listed": [look_up_noun(m.word).readings if m.kind in NOMINAL_KINDS else -1 for m in markables],
        "definiteness": [m.definiteness for m in markables],
        "class": [m.entity_class + m.animacy for m in markables],
        "name": [min(len(m.names), 3) + 4 * min(len(m.descriptors), 2) + 12 * m.name_gender for m in markables],
        "preposition": [m.preposition for m in markables],
        "connector": [m.connector for m in markables],
        "clause": [m.clause_type + "+" * m.passive for m in markables],
        "verb": [m.verb for m in markables],
        "verb_form": [syntax.morphs[clause.top] if clause.top >= 0 else "" for clause in clauses],
        "frame": _frames(syntax, clauses),
        "attributes": [" ".join([deps[c] for c in children[root][-3:] if c > root]) for root in roots],
        "governor": [tags[syntax.heads[root]] + deps[syntax.heads[root]] for root in roots],
        "first": [words[start] if start < root else "" for start, root in zip(starts, roots, strict=True)],
        "before": [tags[start - 1] if start and sentences[start - 1] == sentences[start] else "" for start in starts],
        "after": [tags[m.end - shift] if m.end - shift < length else "" for m in markables],
        "modifier": [m.modifiers[0] if m.modifiers else "" for m in markables],
        "previous": [words[start - 1] if start else "" for start in starts],
        "next": [words[m.end - shift] if m.end - shift < length else "" for m in markables],
        "field": [(root < clause.top) + 2 * (root < clause.main) for root, clause in zip(roots, clauses, strict=True)],
        "length": [bucket(m.end - m.start) for m in markables],
        "sentence": [bucket(m.sentence) for m in markables],
        "quote": [bool(m.quote) + (m.speaker is not None) for m in markables],
        "earlier": list(map(bucket, earlier)),
        "later": list(map(bucket, later)),
    }


def _frames(syntax: Syntax, clauses: list[Clause]) -> list[str]:
    """The kinds of argument in each clause, which tell an empty es from a full one."""
    arguments = {"sb", "ep", "oa", "da", "pd", "oc", "op", "ph"}
    frames = {
        clause: " ".join(sorted(arguments.intersection([syntax.deps[token] for token in clause.dependents])))
        for clause in set(clauses)
    }
    return [frames[clause] for clause in clauses]


def word_rows(passage: Passage, markables: list[Markable]) -> np.ndarray:
    """For each markable, the vector rows of the words that `WORD_WIDTHS` lists."""
    syntax, shift = passage.syntax, passage.origin.token
    tags, heads, none = syntax.tags, syntax.heads, len(syntax)
    nouns: dict[Clause, list[int]] = {}
    tokens = []
    for markable in markables:
        head, root, start = markable.heads[0] - shift, markable.root - shift, markable.start - shift
        clause = syntax.clauses[root]
        if clause not in nouns:
            nouns[clause] = [
                *[t for t in reversed(clause.dependents) if tags[t] in NOUN_TAGS or tags[t] == "ADJD"],
                none,
            ]
        partner = root if root != head else head - len(markable.names) + 1 if markable.names else head
        host = heads[heads[root]] if markable.preposition else heads[root]
        end = markable.end - shift
        tokens.append(
            (
                head,
                partner,
                clause.main,
                host if tags[host] in NOUN_TAGS and host != root else none,
                root - 1
                if tags[root - 1] in ("ADJA", "CARD") and root > start
                else end - 1
                if end - 1 > head
                else none,
                nouns[clause][nouns[clause][0] == root],
                start - 2,
                start - 1,
                end,
                end + 1,
            )
        )
    places = np.array(tokens)
    exists = (places >= 0) & (places < none)
    low, high = places[exists].min(), places[exists].max()
    return (
        np.array(list(map(vector_row, syntax.texts[low : high + 1])), np.int32).take(places - low, mode="clip") * exists
    )
