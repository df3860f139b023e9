"""Columns with coreference brackets in the last: CoNLL-2012 and SemEval-2010 (TüBa-D/Z, the Potsdam corpus)."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_coref_de.corpora.builder import DocumentBuilder
from spacy_coref_de.corpora.document import Document, Mention, Word
from spacy_coref_de.corpora.files import broken, numbered_lines, plain_name
from spacy_coref_de.corpora.layout import Layout

BEGIN = re.compile(r"#\s*begin document\b\s*(.*)")
_END = re.compile(r"#\s*end document\b")
_NAME_AND_PART = re.compile(r"\((.*)\)(?:;\s*(?:part\s+(\d+))?.*)?")
_LATER_PART = re.compile(r"(.+)_part(?!000)(\d{3})")
# A bare number marks a token inside a mention in the Potsdam corpus. It says nothing new.
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
COREFERENCE = re.compile(r"[-_*]|(?:\(?\d++\)?\|?)++")
_ENTITY_START = re.compile(r"\(([A-Za-z_-]+)")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, *columns: int) -> str:
        """The first of these columns that is filled."""
        cells = (self.cells[column] for column in columns if 0 <= column < len(self.cells) - 1)
        return next((cell for cell in cells if cell not in ("_", "-", "")), "")


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()


def read_conll(path: Path) -> Iterator[Document]:
    for number, (name, sentences) in enumerate(_blocks(path), 1):
        stem = plain_name(path).stem
        builder = DocumentBuilder(_document_id(name) or (stem if number == 1 else f"{stem}-{number}"))
        rows = [row for sentence in sentences for row in sentence]
        add_sentence = _add_semeval if _is_semeval(rows) else _add_conll
        for sentence in filter(None, sentences):
            _check(path, sentence)
            add_sentence(builder, sentence)
            builder.end_sentence()
        yield builder.finish(_chains(path, builder, rows))


def _blocks(path: Path) -> Iterator[tuple[str, list[list[Row]]]]:
    """Each document's name and sentences. A file without `#begin document` is one document."""
    name, begun = "", 0
    sentences: list[list[Row]] = [[]]
    for number, line in numbered_lines(path):
        begin, end = BEGIN.match(line.strip()), _END.match(line.strip())
        if begin and begun:
            break
        if begin or end:
            if begun or any(sentences):
                yield name, sentences
            name, begun, sentences = (begin[1], number, [[]]) if begin else ("", 0, [[]])
        elif not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            sentences[-1].append(Row(number, cells_of(line)))
    if begun:
        raise broken(path, begun, "this document has no '#end document'. Is the file cut off?")
    if any(sentences):
        yield name, sentences


def _document_id(name: str) -> str:
    match = _NAME_AND_PART.fullmatch(name)
    name, part = (match[1], int(match[2] or 0)) if match else (name, 0)
    if not name.strip("_"):
        return ""
    return f"{name}_part{part:03}" if part else name


def _is_semeval(rows: list[Row]) -> bool:
    """SemEval starts with the token's number; CoNLL-2012 with a name and two numbers."""
    numbered = all(row.cells[0].isdecimal() for row in rows)
    return numbered and not all(row.cell(1).isdecimal() and row.cell(2).isdecimal() for row in rows)


def _check(path: Path, sentence: list[Row]) -> None:
    width = max(2, len(sentence[0].cells))
    for row in sentence:
        if len(row.cells) != width:
            raise broken(path, row.line, f"expected {width} columns, but found {len(row.cells)}.")
        if not COREFERENCE.fullmatch(row.cells[-1]):
            problem = f"expected brackets such as (1) or - in the last column, but found {row.cells[-1]!r:.40}."
            raise broken(path, row.line, problem)


def _form(row: Row, column: int) -> str:
    return (row.cells[column] if column < len(row.cells) - 1 else "") or "_"


def _add_conll(builder: DocumentBuilder, sentence: list[Row]) -> None:
    # GerDraCor has one column less before its named entities.
    column = min(10, len(sentence[0].cells) - 2)
    entities = _entities([row.cell(column) if column >= 9 else "" for row in sentence])
    for row, entity in zip(sentence, entities, strict=True):
        builder.add_token(_form(row, 3), Word(lemma=row.cell(6), tag=row.cell(4), entity=entity))


def _add_semeval(builder: DocumentBuilder, sentence: list[Row]) -> None:
    """Each annotation has a gold column and then a predicted one."""
    positions = {row.cells[0]: position for position, row in enumerate(sentence, len(builder))}
    for row, entity in zip(sentence, _entities([row.cell(12, 13) for row in sentence]), strict=True):
        parent = row.cell(8, 9)
        head = len(builder) if parent == "0" else positions.get(parent)
        word = Word(lemma=row.cell(2, 3), tag=row.cell(4, 5), head=head, dep=row.cell(10, 11), entity=entity)
        builder.add_token(_form(row, 1), word)


def _entities(cells: list[str]) -> Iterator[str]:
    """Bracketed named entities as B- and I- labels; of nested ones, the outermost."""
    label, depth = "", 0
    for cell in cells:
        if depth > 0:
            yield f"I-{label}"
        elif match := _ENTITY_START.search(cell):
            label = match[1]
            yield f"B-{label}"
        else:
            yield ""
            continue
        depth = max(0, depth + cell.count("(") - cell.count(")"))


def _chains(path: Path, builder: DocumentBuilder, rows: list[Row]) -> list[list[Mention]]:
    chains: dict[str, list[Mention]] = {}
    opened: dict[str, list[int]] = defaultdict(list)
    unpaired = []
    for position, row in enumerate(rows):
        for opens, chain, closes in _BRACKET.findall(row.cells[-1]):
            if opens:
                chains.setdefault(chain, [])
                opened[chain].append(position)
            if closes and opened[chain]:
                chains[chain].append(builder.mention(opened[chain].pop(), position))
            elif closes:
                unpaired.append((row.line, f"{chain}) closes no mention"))
    unpaired += [(rows[first].line, f"({chain} is never closed") for chain in opened for first in opened[chain]]
    # Published corpora have such slips, and refusing a whole play for one would help nobody.
    for line, problem in sorted(unpaired):
        warnings.warn(str(broken(path, line, f"{problem}, so it is left out.")), stacklevel=2)
    return list(chains.values())


def format_conll(document: Document) -> str:
    """One document in the twelve columns of CoNLL-2012."""
    layout = Layout(document)
    name = " ".join(document.id.split()) or "document"
    name, part = match.groups() if (match := _LATER_PART.fullmatch(name)) else (name, "000")
    lines = [f"#begin document ({name}); part {part}"]
    for sentence in layout.sentences():
        for number, position in enumerate(sentence):
            word = layout.words[position]
            marks = [f"{bracket.chain})" for bracket in layout.ending_at(position)]
            marks += [f"({each.chain}{')' * (each.last == position)}" for each in layout.starting_at(position)]
            cells = [name.lstrip("#"), str(int(part)), str(number), layout.form(position), word.tag, "*", word.lemma]
            cells += ["", "", "", "*", "|".join(marks)]
            lines.append("\t".join("_".join(cell.split()) or "-" for cell in cells))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])
