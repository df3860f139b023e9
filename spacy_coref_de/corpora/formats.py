"""Choosing the reader or writer for a path."""

import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_coref_de.corpora.conll import BEGIN, COREFERENCE, cells_of, format_conll, read_conll
from spacy_coref_de.corpora.conllu_writer import ConlluWriter
from spacy_coref_de.corpora.docbin import format_docbin, read_docbin
from spacy_coref_de.corpora.document import Document
from spacy_coref_de.corpora.files import open_bytes, plain_name, write_whole
from spacy_coref_de.corpora.jsonl import format_jsonl, read_jsonl
from spacy_coref_de.corpora.mmax import WORDS, read_mmax

WRITABLE = "jsonl", "conllu", "conll", "spacy"
READABLE = *WRITABLE, "semeval", "mmax2"
_ARCHIVES = ".tar", ".tar.xz", ".tar.gz", ".tgz"
_SAMPLE_BYTES = 1 << 16


def read_corpus(
    path: str | Path, format: str | None = None, *, texts: Mapping[str, str] | None = None
) -> Iterator[Document]:
    """The documents of a file, or of all corpus files in a folder or tar archive, in the order of their paths.

    `texts` gives, by id, the text of JSON Lines records that have none.
    """
    path = Path(path)
    if format not in (None, *READABLE):
        raise ValueError(f"Cannot read the format {format!r}. Choose from {', '.join(READABLE)}.")
    for file, found in corpus_files(path, format):
        if found == "jsonl":
            yield from read_jsonl(file, texts)
        elif found == "conllu":
            from spacy_coref_de.corpora.conllu_reader import read_conllu  # Keeps udapi off the default import path.

            yield from read_conllu(file)
        elif found == "tar":
            yield from _read_archive(file, format, texts)
        else:
            yield from {"spacy": read_docbin, "mmax2": read_mmax}.get(found, read_conll)(file)


def corpus_files(path: Path, format: str | None = None) -> list[tuple[Path, str]]:
    """The files that `read_corpus` reads, each with its format."""
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if not path.is_dir():
        found = "tar" if path.name.endswith(_ARCHIVES) else format or detect_format(path)
        if found is None:
            raise ValueError(f"{path}, line 1: this looks like none of the formats {', '.join(READABLE)}.")
        return [(path, found)]
    # An MMAX2 document is found by its words, so its .mmax file would repeat it.
    files = (file for file in sorted(path.rglob("*")) if file.is_file() and file.suffix != ".mmax")
    visible = (file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts))
    wanted = "conll" if format == "semeval" else format
    corpus = [(file, found) for file in visible if (found := detect_format(file)) and wanted in (None, found)]
    if not corpus:
        raise ValueError(f"{path} holds no file in the format {format or ', '.join(READABLE)}.")
    return corpus


def _read_archive(path: Path, format: str | None, texts: Mapping[str, str] | None) -> Iterator[Document]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, path.name)
        try:
            with tarfile.open(path) as archive:
                archive.extractall(folder, filter="data")
        except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"Cannot unpack {path}: {error}") from error
        yield from read_corpus(folder, format, texts=texts)


def _format_by_name(path: Path) -> str | None:
    extension = plain_name(path).suffix.lower()[1:]
    return extension if extension in WRITABLE else None


def detect_format(path: Path) -> str | None:
    """By extension, else by content. Many formats go by `.conll`, so there the content comes first."""
    if path.name.endswith(_ARCHIVES):
        return "tar"
    if path.name.endswith((WORDS, ".mmax")):
        return "mmax2"
    named = _format_by_name(path)
    if named not in (None, "conll"):
        return named
    if not path.is_file():
        raise ValueError(f"{path} can be read only once, so its format cannot be detected. Name the format.")
    with open_bytes(path) as stream:
        return _format_by_content(stream.read(_SAMPLE_BYTES)) or named


def _format_by_content(sample: bytes) -> str | None:
    if sample.startswith(b"\x78\x9c"):  # zlib's header
        return "spacy"
    for line in filter(None, (line.decode("utf-8-sig", "replace").strip() for line in sample.splitlines())):
        if BEGIN.match(line):
            return "conll"
        if line.startswith(("# newdoc", "# global.Entity")):
            return "conllu"
        if line.startswith("{"):
            return "jsonl" if '"text"' in line or '"chains"' in line else None
        if not line.startswith("#"):
            cells = cells_of(line)
            if len(cells) == 10 and cells[0].partition("-")[0] == "1" and "\t" in line and cells[-1][0] not in "(-":
                return "conllu"
            is_row = len(cells) > 2 and COREFERENCE.fullmatch(cells[-1]) and (cells[0] == "1" or cells[2] in ("0", "1"))
            return "conll" if is_row else None
    return None


def document_formatter(format: str) -> Callable[[Document], str]:
    """A function that gives each document's part of one jsonl, conllu or conll file. Take a new one for each file."""
    formatters: dict[str, Callable[[Document], str]] = {
        "jsonl": format_jsonl,
        "conllu": ConlluWriter(),
        "conll": format_conll,
    }
    if format not in formatters:
        raise ValueError(f"Cannot write {format!r} one document at a time. Choose from {', '.join(formatters)}.")
    return formatters[format]


def write_corpus(documents: Iterable[Document], path: str | Path, format: str | None = None) -> None:
    """Write one file, whole or not at all. Without `format`, the extension decides."""
    format = format or _format_by_name(Path(path))
    if format is None or format not in WRITABLE:
        raise ValueError(f"Cannot write {path}: its format or extension must be one of {', '.join(WRITABLE)}.")
    with write_whole(path, binary=True) as stream:
        if format == "spacy":
            stream.write(format_docbin(documents))
        else:
            stream.writelines(text.encode() for text in map(document_formatter(format), documents))
