"""Resolving batches of documents in this process or in several, in bounded memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from spacy_coref_de.commands.inputs import Entry
from spacy_coref_de.commands.outputs import Output
from spacy_coref_de.texts.loading import Settings, bounded_memory, load_pipeline
from spacy_coref_de.texts.pieces import batches
from spacy_coref_de.texts.whole import resolve_all

# Forked jobs share the pipeline that this process has loaded. Only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
AHEAD = 8  # Batches under way for each job. They keep the others busy while one has a long document.

Finished = list[tuple[Entry, bytes]]


def run_jobs(
    entries: Iterable[Entry],
    settings: Settings,
    output: Output,
    jobs: int,
    progress: Callable[[float], None],
    *,
    in_order: bool = True,
) -> Generator[Finished, None, None]:
    """Each batch's entries with their parts. `progress` is told how many more bytes of input are done."""
    groups = batches((entry, entry.size) for entry in entries)
    if jobs == 1:
        for group in groups:
            yield list(zip(group, _make_parts(group, settings, output, progress), strict=True))
        return
    under_way: dict[Future[list[bytes]], list[Entry]] = {}

    def collect(until: int) -> Iterator[Finished]:
        while len(under_way) > until:
            awaited = [next(iter(under_way))] if in_order else under_way
            for future in wait(awaited, return_when=FIRST_COMPLETED).done:
                group = under_way.pop(future)
                progress(sum(entry.size for entry in group))
                yield list(zip(group, future.result(), strict=True))

    with _processes(jobs) as pool:
        for group in groups:
            under_way[pool.submit(_make_parts, group, settings, output)] = group
            yield from collect(until=AHEAD * jobs)
        yield from collect(until=0)


def _make_parts(
    group: list[Entry], settings: Settings, output: Output, progress: Callable[[float], None] | None = None
) -> list[bytes]:
    nlp, texts = load_pipeline(settings), [entry.record["text"] for entry in group]
    scale = sum(entry.size for entry in group) / max(sum(map(len, texts)), 1)
    with bounded_memory(nlp):
        results = resolve_all(nlp, texts, progress=progress and (lambda characters: progress(scale * characters)))
        return [output.part(entry, result) for entry, result in zip(group, results, strict=True)]


@contextmanager
def _processes(jobs: int) -> Iterator[ProcessPoolExecutor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context(START_METHOD), _start_job) as pool:
        try:
            yield pool
        except BrokenProcessPool as error:
            raise OSError("A job was killed, perhaps for lack of memory. Try again with fewer --jobs.") from error
        except BaseException:
            # Or Ctrl-C would wait for the rest of a novel.
            for job in set(multiprocessing.active_children()) - others:
                job.terminate()
            raise


def _start_job() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
