"""Train the semantic re-ranker's gate for a scorer, and resolve a corpus with it, without it and with oracles."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
import typer
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from spacy_coref_de.corpora import Document, Mention, read_corpus, write_corpus
from spacy_coref_de.corpora.docs import chain_records
from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.resolution.loop import Candidate, best_above
from spacy_coref_de.resolution.markable import NOMINAL_KINDS, Markable
from spacy_coref_de.scorers.answers import Answers, find_answers
from spacy_coref_de.scorers.protocol import Scorer
from spacy_coref_de.scorers.session import Session
from spacy_coref_de.scorers.store import load_scorer
from spacy_coref_de.semantics.features import FEATURES, GROUPS, Features
from spacy_coref_de.semantics.gate import Case, Gate, train_gate
from spacy_coref_de.semantics.knowledge import SHIPPED, load_knowledge
from spacy_coref_de.semantics.reranker import Decide, SemanticJudge, gate_path, is_reranked

app = typer.Typer(help=__doc__, add_completion=False)
Parses = Annotated[Path | None, typer.Option(help="A .spacy file with the corpus's parses, written if it is missing")]
Folder = Annotated[Path, typer.Option(help="Holds knowledge.npz and the gates")]
Labelled = tuple[Document, Doc]
ABLATIONS = {"no-semantics": ("base", "context"), "animacy-only": ("base", "context", "animacy")}
THESIS_MODELS = (
    ("compatibility", "sibling", "best_arguments", "slot_similarity", "co_argument"),
    ("verb_cosine", "co_argument_cosine"),
)


def read_parsed(corpus: Path, parses: Path | None, pipeline: str) -> list[Labelled]:
    documents = list(read_corpus(corpus))
    if parses and parses.exists():
        docs = list(DocBin().from_disk(parses).get_docs(spacy.blank("de").vocab))
        if [doc.text for doc in docs] != [document.text for document in documents]:
            raise typer.BadParameter(f"{parses} does not hold the texts of {corpus}.")
    else:
        texts = tqdm([document.text for document in documents], desc="Parsing")
        docs = list(spacy.load(pipeline).pipe(texts, batch_size=4))
        if parses:
            DocBin(docs=docs).to_disk(parses)
    return list(zip(documents, docs, strict=True))


def are_right(pronoun: Markable, candidates: Sequence[Candidate], answers: Answers) -> np.ndarray:
    """Which candidates lead to a right noun or, if none does, to a right mention."""
    chain = answers.get(pronoun, -1)
    right = np.array([answers.get(c.entity.nominal or c.antecedent) == chain for c in candidates])
    return right if right.any() else np.array([answers.get(c.antecedent) == chain for c in candidates])


def unchanged(candidates: Sequence[Candidate]) -> np.ndarray:
    scores = np.array([candidate.score for candidate in candidates])
    return scores / scores.sum()


def resolve(labelled: Labelled, scorer: Scorer, features: Features, policy: Callable[[Answers], Decide]) -> Session:
    document, doc = labelled
    passage = read_passage(doc)
    judge = SemanticJudge(scorer.start(), features, policy(find_answers(passage, chain_records(document.chains))))
    session = Session(judge, best_above(scorer.threshold))
    session.feed(passage)
    return session


def weights_of(answers: Answers) -> dict[Markable, float]:
    """A pronoun weighs more if others follow it before the next noun of its chain, for they inherit its mistake."""
    weights, followers = {}, Counter[int]()
    for markable in sorted(answers, key=lambda markable: -markable.head):
        chain = answers[markable]
        followers[chain] = 0 if markable.kind in NOMINAL_KINDS else followers[chain] + is_reranked(markable)
        weights[markable] = min(followers[chain], 8) ** 0.7
    return weights


def collect_cases(labelled: Labelled, scorer: Scorer, features: Features) -> list[Case]:
    """The oracle leads. After the scorer's own mistakes, the gate would learn to abandon long chains."""
    cases = []

    def recording(answers: Answers) -> Decide:
        weights, oracle = weights_of(answers), by_oracle(answers)

        def decide(pronoun: Markable, best: Sequence[Candidate], rows: np.ndarray) -> np.ndarray:
            cases.append(Case(rows, are_right(pronoun, best, answers), weights.get(pronoun, 1)))
            return oracle(pronoun, best, rows)

        return decide

    resolve(labelled, scorer, features, recording)
    return cases


def by_gate(gate: Gate) -> Callable[[Answers], Decide]:
    return lambda _: lambda _, __, rows: gate.shares(rows)


def by_scorer(_: Answers) -> Decide:
    return lambda _, best, __: unchanged(best)


def by_oracle(answers: Answers) -> Decide:
    """Always picks a right candidate if one is among the best: no gate can do better on a single pronoun."""

    def decide(pronoun: Markable, best: Sequence[Candidate], _: np.ndarray) -> np.ndarray:
        right = are_right(pronoun, best, answers)
        return np.eye(len(best))[right.argmax()] if right.any() else unchanged(best)

    return decide


def by_thesis_oracle(answers: Answers) -> Decide:
    """Table 6.3: of the best two, takes the second if it is right and the graph or the vectors prefer it."""

    def decide(pronoun: Markable, best: Sequence[Candidate], rows: np.ndarray) -> np.ndarray:
        first, second, *_ = are_right(pronoun, best, answers)
        lead = dict(zip(FEATURES, rows[1] - rows[0], strict=True))
        is_preferred = any(sum(lead[name] for name in names) > 0 for names in THESIS_MODELS)
        return np.eye(len(best))[1] if second and not first and is_preferred else unchanged(best)

    return decide


def cases_of(corpus: Sequence[Labelled], scorer: Scorer, features: Features) -> list[Case]:
    return [case for labelled in tqdm(corpus, desc="Resolving") for case in collect_cases(labelled, scorer, features)]


def as_response(document: Document, session: Session) -> Document:
    chains = [
        [Mention(record.start, record.end, record.heads) for record in chain.mentions] for chain in session.chains()
    ]
    return Document(document.id, document.text, chains)


@app.command()
def train(
    corpus: Path,
    model: Annotated[str, typer.Argument(help="salience, fast, or a trained model's folder")],
    folder: Folder = SHIPPED,
    parses: Parses = None,
    pipeline: str = "de_core_news_md",
    ablations: Annotated[Path | None, typer.Option(help="A folder for gates that see only some feature groups")] = None,
) -> None:
    """Write the gate for the model's type of scorer into the folder."""
    scorer = load_scorer(model)
    cases = cases_of(read_parsed(corpus, parses, pipeline), scorer, Features(load_knowledge(folder)))
    train_gate(cases).to_disk(path := gate_path(folder, scorer.type))
    print(f"Wrote {path}, from {len(cases):,} pronouns.")
    if ablations:
        ablations.mkdir(parents=True, exist_ok=True)
        for name, groups in ABLATIONS.items():
            used = [feature for group in groups for feature in GROUPS[group]]
            train_gate(cases, used).to_disk(ablations / f"{scorer.type}-{name}.npz")


@app.command()
def predict(
    corpus: Path,
    model: str,
    output: Annotated[Path, typer.Argument(help="A folder for one .jsonl file for each system")],
    folder: Folder = SHIPPED,
    parses: Parses = None,
    pipeline: str = "de_core_news_md",
    ablations: Annotated[Path | None, typer.Option(help="The folder that `train --ablations` wrote")] = None,
) -> None:
    """Resolve a labelled corpus with the scorer alone, with its gate, and with two oracles."""
    scorer, features = load_scorer(model), Features(load_knowledge(folder))
    paths = {name: ablations / f"{scorer.type}-{name}.npz" for name in ABLATIONS} if ablations else {}
    paths["gate"] = gate_path(folder, scorer.type)
    policies = {name: by_gate(Gate.from_disk(path)) for name, path in paths.items()}
    policies |= {"alone": by_scorer, "thesis-oracle": by_thesis_oracle, "oracle": by_oracle}
    parsed = read_parsed(corpus, parses, pipeline)
    output.mkdir(parents=True, exist_ok=True)
    for name, policy in policies.items():
        responses = (as_response(labelled[0], resolve(labelled, scorer, features, policy)) for labelled in parsed)
        write_corpus(responses, output / f"{name}.jsonl")


if __name__ == "__main__":
    app()
