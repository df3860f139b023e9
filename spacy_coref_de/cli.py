"""The command `spacy-coref-de`."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Annotated, Any

import typer

from spacy_coref_de.commands.compare import compare
from spacy_coref_de.commands.convert import convert
from spacy_coref_de.commands.download import download
from spacy_coref_de.commands.evaluate import evaluate
from spacy_coref_de.commands.resolve import resolve
from spacy_coref_de.output.marking import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("spacy-coref-de"))
        raise typer.Exit


@app.callback()
def main(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """German coreference resolution. Run 'download' once, then 'resolve FILE'."""


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    """What a user can mend gets one line and exit status 1. Anything else is our fault and keeps its traceback."""

    @wraps(command)
    def run(**options: Any) -> None:
        try:
            command(**options)
        except BrokenPipeError:
            raise  # As after `| head`. Typer ends quietly.
        except (ValueError, OSError, ImportError) as error:
            typer.echo(f"Error: {printable(' '.join(str(error).split()))}", err=True)
            raise typer.Exit(1) from error

    return run


for _command in (download, resolve, evaluate, compare, convert):
    app.command()(_with_plain_errors(_command))
