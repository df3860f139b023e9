"""Resolving a corpus on a Ray cluster. It needs the extra `ray`."""

from typing import Any

try:
    import pyarrow as pa
    import ray.data
    from pyarrow import fs
    from ray.data.datasource import BlockBasedFileDatasink
except ImportError as error:
    raise ImportError("This needs Ray: pip install 'spacy-coref-de[ray]'") from error

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from spacy_coref_de.corpora.document import Document
from spacy_coref_de.corpora.jsonl import format_jsonl, record_from_document
from spacy_coref_de.texts.loading import Settings, bounded_memory, load_pipeline
from spacy_coref_de.texts.pieces import batches
from spacy_coref_de.texts.records import Record, parse_record, resolved_document, to_utf8
from spacy_coref_de.texts.whole import resolve_all

ROWS = 256
COMPLETE = "_SUCCESS"  # The name by which Spark and Hadoop know a whole result.
# Stated, because Arrow would infer another type for a batch without chains.
MENTION = pa.struct(
    {
        "start": pa.int64(),
        "end": pa.int64(),
        "heads": pa.list_(pa.list_(pa.int64())),
        "kind": pa.string(),
        "main": pa.bool_(),
        "antecedent": pa.int64(),
        "score": pa.float64(),
    }
)


def resolve_dataset(
    dataset: ray.data.Dataset, *, workers: int, resolved: bool = False, **settings: Any
) -> ray.data.Dataset:
    """Add the column `chains` to a dataset with the column `text`. `settings` are `pipeline`, `model`, `threshold`."""
    return _map(dataset, _TableWorker, workers, Settings(**settings), resolved)


def resolve_files(
    source: str | Path,
    target: str | Path,
    *,
    workers: int,
    format: str = "jsonl",
    resolved: bool = False,
    **settings: Any,
) -> None:
    """Resolve a file or folder of JSON Lines or Parquet into a new folder, whose files in name order keep the order."""
    if format not in ("jsonl", "parquet"):
        raise ValueError(f"format is 'jsonl' or 'parquet', not {format!r}.")
    target = str(target) if "://" in str(target) else str(Path(target).resolve())
    filesystem, folder = fs.FileSystem.from_uri(target)
    if filesystem.get_file_info(fs.FileSelector(folder, allow_not_found=True)):
        raise FileExistsError(f"{target} is not empty. Write to a new folder.")
    if format == "parquet":
        dataset = _in_order(ray.data.read_parquet(str(source)))
        resolve_dataset(dataset, workers=workers, resolved=resolved, **settings).write_parquet(target)
    else:
        # As lines, since a table would change the other fields: a missing one to null, a whole number to a float.
        dataset = _in_order(ray.data.read_binary_files(str(source), include_paths=True)).flat_map(_split_lines)
        _map(dataset, _LineWorker, workers, Settings(**settings), resolved).write_datasink(_Lines(target))
    filesystem.create_dir(folder)
    filesystem.open_output_stream(f"{folder}/{COMPLETE}").close()


def _in_order(dataset: ray.data.Dataset) -> ray.data.Dataset:
    dataset.context.execution_options.preserve_order = True
    return dataset


def _map(dataset: ray.data.Dataset, worker: type, workers: int, settings: Settings, resolved: bool) -> ray.data.Dataset:
    if not ray.is_initialized():
        ray.init()
    cores = int(ray.cluster_resources().get("CPU", 0))
    if not 1 <= workers <= cores:
        raise ValueError(f"workers must be from 1 to the cluster's {cores} cores, not {workers}.")
    # A worker takes a whole block, and one file may be a single block.
    return dataset.repartition(target_num_rows_per_block=ROWS).map_batches(
        worker,
        fn_constructor_args=(settings, resolved),
        compute=ray.data.ActorPoolStrategy(size=workers),
        batch_format="pyarrow",
        batch_size=ROWS,
        num_cpus=int(workers < cores),  # If the workers reserved every core, reading would wait for ever.
    )


class _Worker:
    """Ray makes one for each process. If that dies, Ray starts another and repeats its batches."""

    def __init__(self, settings: Settings, resolved: bool) -> None:
        self.nlp, self.resolved = load_pipeline(settings), resolved

    def documents(self, records: list[Record]) -> list[Document]:
        documents = []
        for group in batches((record, len(record["text"])) for record in records):
            with bounded_memory(self.nlp):
                results = resolve_all(self.nlp, [record["text"] for record in group])
                documents += [
                    resolved_document(record, result, with_resolved=self.resolved)
                    for record, result in zip(group, results, strict=True)
                ]
        return documents


class _TableWorker(_Worker):
    def __call__(self, table: pa.Table) -> pa.Table:
        if "text" not in table.column_names:
            raise ValueError(f"The dataset needs a column 'text', but has only {', '.join(table.column_names)}.")
        texts = table["text"].to_pylist()
        records = list(map(record_from_document, self.documents([{"text": text or ""} for text in texts])))
        added = {"chains": pa.list_(pa.list_(MENTION))} | ({"resolved": pa.string()} if self.resolved else {})
        table = table.drop_columns([name for name in added if name in table.column_names])
        for name, kind in added.items():
            values = [None if text is None else record[name] for text, record in zip(texts, records, strict=True)]
            table = table.append_column(name, pa.array(values, kind))
        return table


class _LineWorker(_Worker):
    def __call__(self, table: pa.Table) -> pa.Table:
        documents = self.documents([_record(**row) for row in table.to_pylist()])
        return pa.table({"line": pa.array([to_utf8(format_jsonl(document)) for document in documents], pa.binary())})


def _split_lines(file: Record) -> Iterator[Record]:
    """Ray's `read_text` would also split at the Unicode separators that a JSON string may hold."""
    for number, line in enumerate(file["bytes"].removeprefix(BOM_UTF8).splitlines(), 1):
        if line.strip():
            yield {"path": file["path"], "number": number, "line": line}


def _record(path: str, number: int, line: bytes) -> Record:
    try:
        return {"id": f"{path}:{number}"} | parse_record(line.decode())
    except ValueError as error:
        raise ValueError(f"{path}, line {number}: {error}") from error


class _Lines(BlockBasedFileDatasink):
    def __init__(self, path: str) -> None:
        super().__init__(path, file_format="jsonl")

    def write_block_to_file(self, block: Any, file: pa.NativeFile) -> None:
        file.write(b"".join(block.to_arrow()["line"].to_pylist()))
