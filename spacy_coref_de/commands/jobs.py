"""Resolving batches of documents in this process or in several, in order and in bounded memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from spacy_coref_de.commands.inputs import Entry
from spacy_coref_de.commands.outputs import Output
from spacy_coref_de.texts.loading import Settings, bounded_memory, load_pipeline
from spacy_coref_de.texts.parsing import batches
from spacy_coref_de.texts.whole import resolve_all

AHEAD = 8  # Batches under way for each job. They keep the others busy while one has a long document.

Finished = list[tuple[Entry, bytes]]


def run_jobs(
    entries: Iterable[Entry], settings: Settings, output: Output, jobs: int, progress: Callable[[float], None]
) -> Generator[Finished, None, None]:
    """Each batch's entries with their parts. `progress` is told how many more bytes of input are done."""
    groups = batches((entry, entry.size) for entry in entries)
    if jobs == 1:
        for group in groups:
            yield list(zip(group, _make_parts(group, settings, output, progress), strict=True))
        return
    try:
        for group, future in _in_processes(groups, settings, output, jobs):
            finished = list(zip(group, future.result(), strict=True))
            progress(sum(entry.size for entry in group))
            yield finished
    except BrokenProcessPool as error:
        raise OSError("A job was killed, perhaps for lack of memory. Try again with fewer --jobs.") from error


def _make_parts(
    group: list[Entry], settings: Settings, output: Output, progress: Callable[[float], None] | None = None
) -> list[bytes]:
    nlp, texts = load_pipeline(settings), [entry.record["text"] for entry in group]
    scale = sum(entry.size for entry in group) / max(sum(map(len, texts)), 1)
    with bounded_memory(nlp):
        results = resolve_all(nlp, texts, progress=progress and (lambda characters: progress(scale * characters)))
        return [output.part(entry, result) for entry, result in zip(group, results, strict=True)]


def _in_processes(
    groups: Iterable[list[Entry]], settings: Settings, output: Output, jobs: int
) -> Iterator[tuple[list[Entry], Future[list[bytes]]]]:
    # Forked jobs share the pipeline that this process has loaded. Only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_job)
    under_way: deque[tuple[list[Entry], Future[list[bytes]]]] = deque()
    try:
        for group in groups:
            under_way.append((group, pool.submit(_make_parts, group, settings, output)))
            while under_way and (len(under_way) > AHEAD * jobs or under_way[0][1].done()):
                yield under_way.popleft()
        yield from under_way
    except BaseException:
        # Or Ctrl-C would wait for the rest of a novel.
        for job in multiprocessing.active_children():
            job.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_job() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
