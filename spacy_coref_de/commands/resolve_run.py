"""One run of `resolve`, from its files to its output."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from importlib.metadata import version
from pathlib import Path
from time import monotonic

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from spacy_coref_de.commands.inputs import Entry, Reader, total_size
from spacy_coref_de.commands.jobs import run_jobs
from spacy_coref_de.commands.journal import open_journal
from spacy_coref_de.commands.outputs import Output
from spacy_coref_de.corpora.files import write_whole
from spacy_coref_de.output.marking import counted, one_line
from spacy_coref_de.texts.loading import Settings, load_pipeline
from spacy_coref_de.texts.parsing import Parser

REFRESH_SECONDS = 0.2


class Run:
    def __init__(self, settings: Settings, output: Output, jobs: int, *, quiet: bool) -> None:
        self._settings, self._output, self._jobs, self._quiet = settings, output, jobs, quiet
        self.problems = self.documents = 0

    def report(self, problem: str) -> None:
        self.problems += 1
        print(one_line(problem), file=sys.stderr)  # The progress bar makes room for what is printed.

    def write(self, reader: Reader, files: Sequence[Path], target: Path | None) -> None:
        load_pipeline(self._settings)
        with self._progress_bar(total_size(files)) as progress:
            if target is not None and (target.is_file() or not target.exists()):
                self._write_resumably(reader.read(files), target, progress)
                return
            with (
                write_whole(target, binary=True) if target else nullcontext(sys.stdout.buffer) as stream,
                closing(run_jobs(reader.read(files), self._settings, self._output, self._jobs, progress)) as batches,
            ):
                for chunk in self._whole(part for finished in batches for _, part in finished):
                    stream.write(chunk)
                    stream.flush()

    def _write_resumably(self, entries: Iterable[Entry], target: Path, progress: Callable[[float], None]) -> None:
        with open_journal(target, self._fingerprint()) as journal:
            missing = journal.missing(entries, progress)
            batches = run_jobs(missing, self._settings, self._output, self._jobs, progress, in_order=False)
            with closing(batches):
                for finished in batches:
                    journal.add(finished)
            with write_whole(target, binary=True) as stream:
                stream.writelines(self._whole(journal.parts()))
        if not self._quiet:
            resumed = f", of which an earlier run had finished {journal.reused:,}" if journal.reused else ""
            print(f"Wrote {target}: {counted(self.documents, 'document', 'documents')}{resumed}.", file=sys.stderr)

    def _whole(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        def counted_parts() -> Iterator[bytes]:
            for part in parts:
                self.documents += 1
                yield part
            if self.problems and not self.documents:
                raise ValueError("No document could be read.")

        return self._output.whole(counted_parts())

    def _fingerprint(self) -> bytes:
        """All that a document's part depends on, besides the document."""
        nlp = load_pipeline(self._settings)
        versions = version("spacy-coref-de"), version("spacy"), nlp.meta["version"]
        return repr((versions, self._settings, self._output)).encode() + Parser(nlp).component.to_bytes()

    @contextmanager
    def _progress_bar(self, total: int | None) -> Iterator[Callable[[float], None]]:
        is_hidden = self._quiet or self._output.terminal_width is not None or not sys.stderr.isatty()
        # Rich's own refreshing takes a thread, and a process with threads cannot fork safely.
        with Progress(
            *Progress.get_default_columns(),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            disable=is_hidden,
        ) as bar:
            task, shown = bar.add_task("Resolving", total=total), monotonic()

            def advance(size: float) -> None:
                nonlocal shown
                bar.advance(task, size)
                if monotonic() - shown > REFRESH_SECONDS:
                    bar.refresh()
                    shown = monotonic()

            yield advance
