"""How often each hard filter, and the choice of candidates, removes the right antecedent.

python benchmarks/filters.py CORPUS
"""

import sys
from collections import Counter
from pathlib import Path

import spacy

from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.pipeline.training import ParsedCorpus, labelled_passage
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.filters import certain_filter
from spacy_coref_de.scorers.ranker.blocks import BlockReader
from spacy_coref_de.scorers.ranker.mention_features import Vocabulary


def main(corpus: Path) -> None:
    removed: Counter[str] = Counter()
    links = 0
    for example in ParsedCorpus(corpus, ["de_core_news_md"])(spacy.blank("de")):
        passage, answers = labelled_passage(example, read_passage)
        entities: dict[int, Entity] = {}
        for block in BlockReader(Vocabulary({"kind": []})).read(passage):
            pairs = (
                (block.markables[a], block.markables[b]) for a, b in zip(block.anaphors, block.antecedents, strict=True)
            )
            reachable = {anaphor for anaphor, other in pairs if answers.get(other) == answers.get(anaphor)}
            for markable in filter(answers.__contains__, block.markables[block.first :]):
                if entity := entities.get(answers[markable]):
                    links += 1
                    removed[
                        certain_filter(markable, entity) or ("" if markable in reachable else "not a candidate")
                    ] += 1
                    entity.add(markable)
                else:
                    entities[answers[markable]] = Entity(markable)
    del removed[""]
    for name, count in removed.most_common():
        print(f"| {name} | {count} of {links} | {count / links:.2%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
