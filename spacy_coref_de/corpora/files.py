"""Reading lines with their numbers, and writing a file whole or not at all."""

import lzma
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

COMPRESSED = ".xz"


def broken(path: Path, line: int, problem: str) -> ValueError:
    return ValueError(f"{path}, line {line}: {problem}")


def plain_name(path: Path) -> Path:
    """The path without the extension of its compression."""
    return path.with_suffix("") if path.suffix.lower() == COMPRESSED else path


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") if plain_name(path) == path else lzma.open(path) as stream:
            yield stream
    except (lzma.LZMAError, EOFError) as error:
        raise ValueError(f"{path} is not a complete xz file: {error}") from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file, without line ends or byte order marks."""
    with open_bytes(path) as stream:
        for number, line in enumerate((line for chunk in stream for line in chunk.splitlines()), 1):
            try:
                yield number, line.decode("utf-8").removeprefix("\ufeff")
            except UnicodeDecodeError as error:
                raise broken(path, number, "this is not UTF-8. Save the file as UTF-8.") from error


@contextmanager
def write_whole(path: str | Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only if the block ends without an error. `.xz` compresses it."""
    path = Path(path)
    mode, text = ("wb", {}) if binary else ("wt", {"encoding": "utf-8", "newline": "\n"})
    opener: Any = open if plain_name(path) == path else lzma.open
    if path.exists() and not path.is_file():
        # A pipe or device cannot be replaced, and a folder gives its own error.
        with opener(path, mode, **text) as stream:
            yield stream
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with opener(partial, mode, **text) as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
