"""MMAX2: a file of words, and one file of markables for each level of annotation."""

import glob
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from spacy_coref_de.corpora.builder import DocumentBuilder
from spacy_coref_de.corpora.document import Document, Mention
from spacy_coref_de.corpora.files import broken

WORDS = "_words.xml"
_SET_ATTRIBUTES = "coref_class", "coref_set"


@dataclass
class Element:
    path: Path
    line: int
    attributes: dict[str, str]
    text: str = ""


def read_mmax(path: Path) -> Iterator[Document]:
    """The document of a `NAME_words.xml` or `NAME.mmax` file."""
    words_path = path if path.name.endswith(WORDS) else _words_file(path)
    name = words_path.name.removesuffix(WORDS)
    words = _elements(words_path, "word")
    positions = {word.attributes.get("id", ""): position for position, word in enumerate(words)}
    # Not "*_level.xml" alone, which would take in the levels of a document named NAME_2.
    levels = [
        file
        for file in _nearby(words_path.resolve().parent, "markables", f"{glob.escape(name)}_*.xml")
        if "_" not in file.stem.removeprefix(f"{name}_").removesuffix("_level") and not file.name.endswith(WORDS)
    ]
    markables = {file.stem.removeprefix(f"{name}_").lower(): _elements(file, "markable") for file in levels}
    coreference = [each for level in markables.values() for each in level if _set_of(each) is not None]
    if not coreference and not any(level.startswith("coref") for level in markables):
        raise ValueError(f"{words_path} has no coreference level: expected Markables/{name}_coref_level.xml.")

    sentences = (each for level in markables if level.startswith("sentence") for each in markables[level])
    sentence_ends = {_extent(sentence, positions)[1] for sentence in sentences}
    builder = DocumentBuilder(name)
    for position, word in enumerate(words):
        builder.add_token(word.text.strip() or "_")
        if position in sentence_ends:
            builder.end_sentence()
    chains: dict[object, list[Mention]] = defaultdict(list)
    for number, markable in enumerate(coreference):
        chain = _set_of(markable)
        # "empty" is MMAX2's word for a markable that is in no set.
        key = number if chain in ("", "empty") else (markable.path, chain)
        chains[key].append(builder.mention(*_extent(markable, positions)))
    document = builder.finish(chains.values())
    if not sentence_ends:
        document.sentences = []
    yield document


def _set_of(markable: Element) -> str | None:
    return next((markable.attributes[name] for name in _SET_ATTRIBUTES if name in markable.attributes), None)


def _words_file(path: Path) -> Path:
    for element in _elements(path, "words"):
        for file in _nearby(path.resolve().parent, "basedata", glob.escape(Path(element.text.strip()).name) or "?"):
            return file
    raise ValueError(f"{path} names no file of words that lies beside it or in Basedata.")


def _nearby(folder: Path, name: str, pattern: str) -> list[Path]:
    """Matching files in this folder, or in a child or sibling of that name in either case."""
    folders = {folder, *(parent / case for parent in (folder, folder.parent) for case in (name, name.title()))}
    return list({file.name: file for each in sorted(folders) for file in sorted(each.glob(pattern))}.values())


def _extent(markable: Element, positions: dict[str, int]) -> tuple[int, int]:
    """The first and last word of a span such as `word_1..word_3,word_7`."""
    names = markable.attributes.get("span", "").replace("..", ",").split(",")
    try:
        covered = [positions[name.strip()] for name in names]
    except KeyError as error:
        raise broken(markable.path, markable.line, f"the span names {error}, which is not among the words.") from None
    return min(covered), max(covered)


def _elements(path: Path, tag: str) -> list[Element]:
    """By expat itself, since ElementTree keeps no line numbers."""
    parser = expat.ParserCreate()
    elements: list[Element] = []

    def add_text(text: str) -> None:
        elements[-1].text += text

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == tag:
            elements.append(Element(path, parser.CurrentLineNumber, attributes))
            parser.CharacterDataHandler = add_text

    def end(name: str) -> None:
        parser.CharacterDataHandler = None

    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        parser.Parse(path.read_bytes(), True)
    except expat.ExpatError as error:
        raise broken(path, error.lineno, f"broken XML: {expat.ErrorString(error.code)}.") from error
    return elements
