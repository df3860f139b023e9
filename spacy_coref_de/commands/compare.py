"""The `compare` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
    from spacy_coref_de.evaluation import Alignment, Judgement

_CONTEXT = 40


def compare(
    key: Key,
    responses: Annotated[list[Path], typer.Argument(help="Two or more responses. Each is compared with the first.")],
    match: Match = "head",
    arcs: Annotated[Criterion, typer.Option(help="The test of a right antecedent.")] = "any",
    misses: Annotated[int, typer.Option(min=0, help="How many mentions to list that every system gets wrong.")] = 10,
    pipeline: Pipeline = "de_core_news_md",
    format: Format = None,
    as_json: Json = False,
) -> None:
    """Show what changed between systems, mention by mention, and whether the change is significant."""
    from spacy_coref_de.evaluation import judge, missed_by_all, score_alignments

    if len(responses) < 2:
        raise typer.BadParameter("Name at least two responses to compare. For one, use evaluate.")
    systems = align_files(key, responses, match=match, singletons=False, tagged=True, pipeline=pipeline, format=format)
    judged = [judge(alignments, arcs) for alignments in systems]
    missed = missed_by_all(*judged)
    report = {
        "systems": [
            {"name": str(path)} | {metric: percent(score.f) for metric, score in score_alignments(alignments).items()}
            for path, alignments in zip(responses, systems, strict=True)
        ],
        "comparisons": [_changes(judged[0], other) for other in judged[1:]],
        "missed_by_all": len(missed),
        "misses": [_miss(systems[0], *each) for each in missed[:misses]],
    }
    if as_json:
        typer.echo(json.dumps(report))
    else:
        _print(report)


def _changes(first: list["Judgement"], second: list["Judgement"]) -> dict[str, Any]:
    from spacy_coref_de.evaluation import compare_systems
    from spacy_coref_de.evaluation.heads import KINDS, NOMINAL, THIRD

    groups = {"all": KINDS, "nominal": [NOMINAL], "pronouns": set(KINDS) - {NOMINAL}, "third person": [THIRD]}
    changes = {}
    for group, kinds in groups.items():
        result = compare_systems(*([each for each in side if each.mention.kind in kinds] for side in (first, second)))
        changes[group] = {
            "mentions": result.mentions,
            "difference": percent(result.difference),
            "corrections": result.corrections,
            "new_errors": result.new_errors,
            "p_value": result.p_value,
            "transitions": {f"{before}->{after}": count for (before, after), count in result.transitions.items()},
        }
    return changes


def _miss(alignments: list["Alignment"], judgement: "Judgement", outcomes: list[str]) -> dict[str, Any]:
    text, (start, end) = alignments[judgement.number].text, judgement.mention.head
    context = f"{text[max(start - _CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + _CONTEXT]}"
    return {"document": judgement.document, "start": start, "outcomes": outcomes, "context": " ".join(context.split())}


def _print(report: dict[str, Any]) -> None:
    systems = report["systems"]
    print_table(
        ["System", "CoNLL F1", "Pronoun F1"],
        ([each["name"], each["conll"], each.get("pronoun", "-")] for each in systems),
    )
    for system, changes in zip(systems[1:], report["comparisons"], strict=True):
        typer.echo(f"\nFrom {systems[0]['name']} to {system['name']}")
        figures = "mentions", "difference", "corrections", "new_errors"
        print_table(
            ["", "Mentions", "Changed %", "Corrections", "New errors", "p"],
            ([group, *map(row.get, figures), f"{row['p_value']:.2g}"] for group, row in changes.items()),
        )
        if transitions := changes["all"]["transitions"]:
            typer.echo()
            print_table(
                ["Transition", *changes],
                ([name, *(row["transitions"].get(name, 0) for row in changes.values())] for name in transitions),
            )
    typer.echo(f"\nWrong in every system: {report['missed_by_all']}")
    if report["misses"]:
        print_table(
            ["Document", "Offset", "Outcomes", "Mention"],
            (
                [each["document"], each["start"], " ".join(each["outcomes"]), each["context"]]
                for each in report["misses"]
            ),
        )
