"""What `resolve` reads: files, folders and standard input, as plain text or JSON Lines."""

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from spacy_coref_de.corpora.files import open_bytes, plain_name
from spacy_coref_de.texts.cleaning import MAX_CHARACTERS, require_text
from spacy_coref_de.texts.records import Record, parse_record

STANDARD_INPUT = Path("-")
FORMAT_BY_EXTENSION = {".txt": "text", ".md": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
IN_FOLDERS = ".txt", ".md", ".jsonl", ".ndjson"
LONGEST_LINE = 10 * MAX_CHARACTERS
# What errors="surrogateescape" makes of a byte that the encoding lacks.
_UNDECODED = re.compile("[\udc80-\udcff]")


class Entry(NamedTuple):
    record: Record
    size: int  # About as many bytes as it took in its file.
    is_titled: bool  # Whether its id tells the reader anything.


def find_files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise FileNotFoundError(f"{path} does not exist.")
        if path == STANDARD_INPUT or not path.is_dir():
            files.append(path)
        elif inside := sorted(file for file in path.rglob("*") if _counts_in(file, path) and file.is_file()):
            files += inside
        else:
            raise ValueError(f"{path} holds no file that ends in {', '.join(IN_FOLDERS)}.")
    return files


def _counts_in(file: Path, folder: Path) -> bool:
    return _extension(file) in IN_FOLDERS and not any(part.startswith(".") for part in file.relative_to(folder).parts)


def _extension(path: Path) -> str:
    return plain_name(path).suffix.lower()


def protect_input(paths: Sequence[Path], files: Sequence[Path], output: Path | None) -> None:
    """Refuse to write where this run reads, or the next one would."""
    written = _identity(output or sys.stdout)
    for file in files if written else ():
        if _identity(sys.stdin if file == STANDARD_INPUT else file) == written:
            raise ValueError(f"{output or file} is both input and output. Write to another file.")
    for folder in (path.resolve() for path in paths if path.is_dir()):
        if output and output.resolve().is_relative_to(folder) and _counts_in(output.resolve(), folder):
            raise ValueError(f"{output} lies in an input folder and would count as part of it. Write it elsewhere.")


def _identity(file: Path | IO[str]) -> tuple[int, int] | None:
    """Equal for one regular file under any name. None for anything else."""
    with suppress(FileNotFoundError, io.UnsupportedOperation):
        status = os.stat(file if isinstance(file, Path) else file.fileno())  # noqa: PTH116
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None


def total_size(files: Sequence[Path]) -> int | None:
    """None if only reading would tell."""
    is_known = all(file != STANDARD_INPUT and file.is_file() and plain_name(file) == file for file in files)
    return sum(file.stat().st_size for file in files) if is_known else None


class Reader:
    """Passes what cannot be read to `report`, and goes on."""

    def __init__(self, format: str | None, encoding: str, report: Callable[[str], None]) -> None:
        self._format, self._encoding, self._report = format, encoding, report

    def read(self, files: Sequence[Path]) -> Iterator[Entry]:
        for file in files:
            name = "stdin" if file == STANDARD_INPUT else file.as_posix()
            try:
                with nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else open_bytes(file) as stream:
                    lines = self._lines(io.TextIOWrapper(stream, self._encoding, "surrogateescape", newline=""))
                    yield from self._entries(lines, name, FORMAT_BY_EXTENSION.get(_extension(file)), len(files) > 1)
            except UnicodeError:
                self._report(f"{name}: {self._wrong_encoding()}")
            except (OSError, ValueError) as error:
                self._report(f"{name}: {getattr(error, 'strerror', None) or error}")

    def _lines(self, stream: IO[str]) -> Iterator[str]:
        with stream:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), ""), 1):
                if number == 1 and self._has_misread_mark(line):
                    raise ValueError(
                        f"This begins with a UTF-8 byte-order mark, so it is not {self._encoding.upper()} text. "
                        "Leave out --encoding."
                    )
                if line.count("\0") * 3 > len(line):  # UTF-16 without umlauts is valid UTF-8.
                    raise UnicodeError
                if len(line) == LONGEST_LINE:
                    raise ValueError(f"Line {number} has more than {LONGEST_LINE:,} characters.")
                yield line.removeprefix("\ufeff") if number == 1 else line

    def _has_misread_mark(self, line: str) -> bool:
        """Whether another encoding has made letters of UTF-8's byte-order mark."""
        is_utf8 = codecs.lookup(self._encoding).name.startswith("utf-8")
        return not is_utf8 and line[:3].encode(self._encoding, "surrogateescape").startswith(codecs.BOM_UTF8)

    def _entries(self, lines: Iterator[str], name: str, format: str | None, is_one_of_many: bool) -> Iterator[Entry]:
        opening = []
        for line in lines:
            opening.append(line)
            if line.strip() or len(opening) > 1000:
                break
        is_json = bool(opening) and re.match(r'\s*\[?\s*\{\s*("|$)', opening[-1])
        numbered = enumerate(chain(opening, lines), 1)
        if (self._format or format or ("jsonl" if is_json else "text")) == "jsonl":
            yield from self._records(numbered, name)
        else:
            text = self._text(numbered)
            yield Entry({"id": name, "text": text}, len(text.encode()), is_one_of_many)

    def _records(self, lines: Iterator[tuple[int, str]], name: str) -> Iterator[Entry]:
        for number, line in lines:
            if not line.strip():
                continue
            try:
                if _UNDECODED.search(line):
                    raise ValueError(self._wrong_encoding())
                record = parse_record(line)
            except ValueError as error:
                self._report(f"{name}, line {number}: {error}")
            else:
                yield Entry({"id": f"{name}:{number}"} | record, len(line.encode()), True)

    def _text(self, lines: Iterator[tuple[int, str]]) -> str:
        text = io.StringIO(newline="")
        for number, line in lines:
            if _UNDECODED.search(line):
                raise ValueError(self._wrong_encoding(f"Line {number}"))
            text.write(line)
            if text.tell() > MAX_CHARACTERS:
                break
        require_text(text.getvalue())
        return text.getvalue()

    def _wrong_encoding(self, what: str = "This") -> str:
        return (
            f"{what} is not {self._encoding.upper()} text. If it is text, name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16."
        )
