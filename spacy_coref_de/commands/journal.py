"""The finished documents of a run, kept beside its output until that is whole."""

import hashlib
import json
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from spacy_coref_de.commands.inputs import Entry
from spacy_coref_de.commands.jobs import Finished

SUFFIX = ".unfinished"
VERSION = 1


class Journal:
    """Parts by a digest of their record and of all settings, so that none is used for anything but its own input."""

    def __init__(self, database: sqlite3.Connection, fingerprint: bytes) -> None:
        self._database, self._digest = database, hashlib.sha256(fingerprint)
        self.reused = 0

    def missing(self, entries: Iterable[Entry], progress: Callable[[float], None]) -> Iterator[Entry]:
        """Note the order of all entries, and pass on those that an earlier run has not finished."""
        (earlier,) = self._database.execute("SELECT max(rowid) FROM parts").fetchone()
        for entry in entries:
            key = self._key(entry)
            self._database.execute("INSERT INTO wanted VALUES (?)", [key])
            if self._database.execute("SELECT 1 FROM parts WHERE key = ? AND rowid <= ?", [key, earlier]).fetchone():
                self.reused += 1
                progress(entry.size)
            else:
                yield entry

    def add(self, finished: Finished) -> None:
        rows = [(self._key(entry), part) for entry, part in finished]
        self._database.executemany("INSERT OR IGNORE INTO parts VALUES (?, ?)", rows)
        self._database.commit()

    def parts(self) -> Iterator[bytes]:
        """Those of this run's entries, in their order."""
        query = "SELECT part FROM wanted CROSS JOIN parts USING (key) ORDER BY wanted.rowid"
        return (part for (part,) in self._database.execute(query))

    def _key(self, entry: Entry) -> bytes:
        digest = self._digest.copy()
        digest.update(json.dumps([entry.record, entry.is_titled]).encode())
        return digest.digest()


@contextmanager
def open_journal(output: Path, fingerprint: bytes) -> Iterator[Journal]:
    """The journal stays if the block fails after a document was finished."""
    path = output.with_name(output.name + SUFFIX)
    is_needed = True
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            _prepare(database, path)
            try:
                yield Journal(database, fingerprint)
            except BaseException:
                if is_needed := bool(database.execute("SELECT 1 FROM parts").fetchone()):
                    print(f"The finished documents are in {path}. The same command resumes.", file=sys.stderr)
                raise
            is_needed = False
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise OSError(f"Another run is writing {output}.") from error
        raise OSError(f"Cannot keep finished documents in {path}: {error}.") from error
    finally:
        if not is_needed:
            path.unlink()


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != VERSION and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise ValueError(f"{path} is not from this version of spacy-coref-de. Remove it to start again.")
    database.executescript(
        f"""
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA user_version = {VERSION};
        CREATE TABLE IF NOT EXISTS parts (key BLOB UNIQUE, part BLOB);
        CREATE TEMPORARY TABLE wanted (key BLOB);
        """
    )
