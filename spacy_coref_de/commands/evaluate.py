"""The `evaluate` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from spacy_coref_de.commands.corpus_options import (
    Criterion,
    Format,
    Json,
    Key,
    Match,
    Pipeline,
    align_files,
    percent,
    print_table,
)

if TYPE_CHECKING:
    from spacy_coref_de.evaluation import Alignment, Counts, Score


def evaluate(
    key: Key,
    response: Annotated[Path, typer.Argument(help="A system's chains for the same texts, in any format.")],
    match: Match = "head",
    singletons: Annotated[bool, typer.Option("--singletons", help="Also count chains of one mention.")] = False,
    arcs: Annotated[
        Criterion | None, typer.Option(help="Add ARCS counts, with this test of a right antecedent.")
    ] = None,
    by: Annotated[
        Literal["pos", "lemma"] | None, typer.Option(help="ARCS rows by part of speech, or for pronouns also by lemma.")
    ] = None,
    entity: Annotated[
        str | None, typer.Option(help="Keep ARCS to chains whose first noun is a name of this class, such as PER.")
    ] = None,
    pipeline: Pipeline = "de_core_news_md",
    format: Format = None,
    as_json: Json = False,
) -> None:
    """Score a response against a key, in percent: MUC, B-cubed, CEAF, BLANC, LEA, CoNLL and pronouns."""
    from spacy_coref_de.evaluation.scores import TITLES, score_alignments

    criterion = arcs or ("inferred" if by or entity else None)
    [alignments] = align_files(
        key, [response], match=match, singletons=singletons, tagged=bool(criterion), pipeline=pipeline, format=format
    )
    scores = {metric: _in_percent(score) for metric, score in score_alignments(alignments).items()}
    rows = _arcs_rows(alignments, criterion, by, entity) if criterion else {}
    if as_json:
        typer.echo(json.dumps(scores | ({"arcs": rows} if rows else {})))
        return
    print_table(["Metric", "P", "R", "F1"], ([TITLES[metric], *score.values()] for metric, score in scores.items()))
    if rows:
        typer.echo()
        header = [f"ARCS {criterion}", "P", "R", "F1", "Accuracy", "TP", "WL", "FN", "FP"]
        print_table(header, ([name, *row.values()] for name, row in rows.items()))


def _in_percent(score: "Score") -> dict[str, float]:
    return {part: percent(value) for part, value in score._asdict().items()}


def _arcs_rows(alignments: list["Alignment"], criterion: str, by: str | None, entity: str | None) -> dict[str, Any]:
    from spacy_coref_de.evaluation import arcs
    from spacy_coref_de.evaluation.heads import NOMINAL

    alignments = arcs.only_entities(alignments, entity) if entity else alignments
    judgements = arcs.judge(alignments, criterion)
    rows: dict[str, Counts] = {"entities": arcs.entity_detection(alignments)} if criterion == "anchor" else {}
    rows["all"] = arcs.count(judgements)
    rows |= arcs.count_by(
        judgements, lambda each: f"{each.pos} {each.lemma}" if by == "lemma" and each.kind != NOMINAL else each.pos
    )
    return {
        name: _in_percent(counts.score) | {"accuracy": percent(counts.accuracy)} | counts._asdict()
        for name, counts in rows.items()
    }
