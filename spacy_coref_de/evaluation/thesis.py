"""The measurements of Tuggener (2016), chapter 5, and of Klenner & Tuggener (2011), section 3."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spacy_coref_de.corpora import Document, Mention, document_from_doc
from spacy_coref_de.evaluation.alignment import Aligner, Alignment
from spacy_coref_de.evaluation.arcs import Judgement, judge
from spacy_coref_de.evaluation.heads import THIRD
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.german.pronouns import D_PRONOUNS
from spacy_coref_de.resolution.loop import Candidate, Choose, Discourse, resolve
from spacy_coref_de.resolution.markable import (
    ATTRIBUTIVE_RELATIVE,
    DEMONSTRATIVE,
    NOMINAL_KINDS,
    NOUN,
    PERSONAL,
    POSSESSIVE,
    RELATIVE,
    Markable,
)
from spacy_coref_de.resolution.readings import NEUTER
from spacy_coref_de.scorers.answers import Answers, choose_by
from spacy_coref_de.scorers.protocol import Scorer
from spacy_coref_de.scorers.salience.access import EntityAccess, is_weighed
from spacy_coref_de.scorers.salience.judge import SalienceJudge
from spacy_coref_de.scorers.salience.training import Corpus, are_right
from spacy_coref_de.scorers.salience.weights import Weights
from spacy_coref_de.scorers.session import Session

TAGS = {PERSONAL: "PPER", POSSESSIVE: "PPOSAT", RELATIVE: "PRELS", DEMONSTRATIVE: "PDS", ATTRIBUTIVE_RELATIVE: "PRELAT"}
ALL = "ALL"


class Sample:
    """A test document with its parse and answers."""

    def __init__(self, key: Document, passage: Passage, answers: Answers) -> None:
        self.key, self.passage, self.answers = key, passage, answers
        self.aligner = Aligner(key, document_from_doc(passage.syntax.doc, key.id))


@dataclass
class Run:
    """One system on one corpus. The counters go by `TAGS` and `ALL`, over pronouns whose antecedent is a markable."""

    anaphoric: Counter[str] = field(default_factory=Counter)
    candidates: Counter[str] = field(default_factory=Counter)
    resolvable: Counter[str] = field(default_factory=Counter)  # A right antecedent was among the candidates.
    resolved: Counter[str] = field(default_factory=Counter)  # And it was chosen.
    alignments: list[Alignment] = field(default_factory=list)

    def pronouns(self) -> list[Judgement]:
        """ARCS inferred antecedents of the pronouns that the thesis resolves."""
        return [each for each in judge(self.alignments, "inferred") if _is_in_thesis(each)]


def _is_in_thesis(judgement: Judgement) -> bool:
    mention = judgement.mention
    if mention.pos == TAGS[DEMONSTRATIVE]:
        return D_PRONOUNS.get(mention.word.lower()) != NEUTER
    return mention.kind == THIRD or mention.pos in (TAGS[RELATIVE], TAGS[ATTRIBUTIVE_RELATIVE])


def run_system(scorer: Scorer, samples: Iterable[Sample], *, upper_bound: bool = False) -> Run:
    """With `upper_bound`, a pronoun takes a right candidate if it has one."""
    run = Run()
    for sample in samples:
        session = Session(scorer.start(), _counting_choice(run, sample.answers, upper_bound))
        session.feed(sample.passage)
        chains = [[Mention(m.start, m.end, m.heads) for m in chain.mentions] for chain in session.chains()]
        run.alignments.append(sample.aligner.align(Document(sample.key.id, sample.key.text, chains)))
    return run


def _counting_choice(run: Run, answers: Answers, upper_bound: bool) -> Choose:
    firsts = {chain: markable for markable, chain in sorted(answers.items(), key=lambda item: -item[0].heads[-1])}

    def choose(markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        place = 0
        if markable in answers and firsts[answers[markable]] is not markable and is_weighed(markable):
            right = are_right(markable, candidates, answers)
            if upper_bound and any(right):
                place = right.index(True)
            for tag in (TAGS[markable.kind], ALL):
                run.anaphoric[tag] += 1
                run.candidates[tag] += len(candidates)
                run.resolvable[tag] += any(right)
                run.resolved[tag] += any(right) and right[place]
        return candidates[place] if candidates else None

    return choose


def count_pairs(corpus: Corpus, access: type[EntityAccess]) -> Counter[tuple[str, bool]]:
    """The pairs that pass the filters in training, by the anaphor's kind and by whether they are right.

    Names and groups count as nouns.
    """
    pairs: Counter[tuple[str, bool]] = Counter()
    for passage, answers in corpus:
        pairs.update(_pairs_in(passage, answers, access()))
    return pairs


def _pairs_in(passage: Passage, answers: Answers, access: EntityAccess) -> list[tuple[str, bool]]:
    resolver, discourse, choose = SalienceJudge(access, lambda *_: [], Weights({})), Discourse(), choose_by(answers)
    pairs: list[tuple[str, bool]] = []

    def record(markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        if markable.kind in NOMINAL_KINDS:
            # The rules offer only their first match, where a classifier would see all.
            passed = (match.antecedent for match, objection in resolver.matches(markable, discourse) if not objection)
            offered = {access.prototype(other, discourse): other for other in reversed(list(passed))}
            candidates = [Candidate(prototype, other, 1.0) for prototype, other in reversed(offered.items())]
            pairs.extend((NOUN, right) for right in are_right(markable, candidates, answers))
        elif is_weighed(markable):
            pairs.extend((markable.kind, right) for right in are_right(markable, candidates, answers))
        return choose(markable, candidates)

    resolve(resolver.prepare(passage), discourse, resolver.rank, record)
    return pairs
