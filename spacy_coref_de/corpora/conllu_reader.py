"""Reading CorefUD's CoNLL-U, through udapi."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import udapi
from udapi.block.read.conllu import RE_GLOBAL_ENTITY, Conllu
from udapi.core.coref import CorefMention
from udapi.core.node import Node
from udapi.core.root import Root

from spacy_coref_de.corpora.builder import DocumentBuilder
from spacy_coref_de.corpora.conllu_writer import DETAILS, ENTITY_FIELDS, GROUP_HEADS, unescape_spaces
from spacy_coref_de.corpora.document import Document, Mention, Word
from spacy_coref_de.corpora.files import broken, numbered_lines, plain_name

_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]+){5}\t(?:\d+|_)(?:\t[^\t]+){3}")
_ENTITY = re.compile(r"[\t|]Entity=([^|\t]+)[^\t]*$")
_CHUNK = re.compile(r"(\(?)([^()]+)(\)?)")
# What udapi raises on a file that it cannot read.
_UDAPI_ERRORS = ValueError, LookupError, StopIteration, TypeError


def read_conllu(path: Path) -> Iterator[Document]:
    stem = plain_name(path).stem
    for number, (line, parsed) in enumerate(_parsed_documents(path), 1):
        name = parsed[0].trees[0].newdoc
        builder = DocumentBuilder(
            name.strip() if isinstance(name, str) else stem if number == 1 else f"{stem}-{number}"
        )
        try:
            entities = parsed.coref_entities
        except _UDAPI_ERRORS as error:
            raise broken(path, line, f"the entities of the document that starts here are broken: {error}") from error
        yield _document(builder, parsed, entities)


def _parsed_documents(path: Path) -> Iterator[tuple[int, udapi.Document]]:
    """Each document with its first line. udapi gets one sentence at a time, so that an error can name its line."""
    reader = Conllu(empty_parent="ignore")
    fields, first_line, parsed = ENTITY_FIELDS, 1, udapi.Document()
    for lines in _sentences(path):
        fields = next((match[1] for _, line in lines if (match := RE_GLOBAL_ENTITY.match(line))), fields)
        _check(path, lines, fields)
        try:
            root = reader.read_tree_from_lines([line for _, line in lines])
        except _UDAPI_ERRORS as error:
            raise broken(path, lines[0][0], f"the sentence that starts here is broken: {error}") from error
        if root.newdoc and len(parsed):
            yield first_line, parsed
            first_line, parsed = lines[0][0], udapi.Document()
        parsed.meta["global.Entity"] = fields
        parsed.create_bundle().add_tree(root)
    if len(parsed):
        yield first_line, parsed


def _sentences(path: Path) -> Iterator[list[tuple[int, str]]]:
    lines: list[tuple[int, str]] = []
    for is_blank, block in groupby(numbered_lines(path), key=lambda numbered: not numbered[1].strip()):
        if not is_blank:
            lines += ((number, line.rstrip(" \t")) for number, line in block)
            # Comments that stand apart belong to the next sentence.
            if any(not line.startswith("#") for _, line in lines):
                yield lines
                lines = []
    if any(line.startswith(("# sent_id", "# text")) for _, line in lines):
        raise broken(path, lines[-1][0], "this sentence has no words. Is the file cut off?")


def _check(path: Path, lines: list[tuple[int, str]], fields: str) -> None:
    """Refuse what udapi would pad, drop or misread."""
    id_field = next((i for i, field in enumerate(fields.split("-")) if field in ("eid", "GRP")), 0)
    opened: dict[str, list[int]] = defaultdict(list)
    words = 0
    for number, line in lines:
        if line.startswith("#"):
            continue
        if not _ROW.fullmatch(line):
            raise broken(path, number, "expected the ten columns of CoNLL-U, separated by tabs.")
        index = line.partition("\t")[0]
        words += index.isdecimal()
        if index.isdecimal() and int(index) != words:
            raise broken(path, number, f"expected word {words}, but found {index}.")
        entity = _ENTITY.search(line)
        for opens, values, closes in _CHUNK.findall(entity[1]) if entity else ():
            name = values.split("-")[min(id_field, values.count("-"))]
            if opens:
                opened[name].append(number)
            if closes and opened[name]:
                opened[name].pop()
            elif closes or not opens:
                raise broken(path, number, f"no mention of {name} is open in this sentence.")
    for name, numbers in opened.items():
        if numbers:
            raise broken(path, numbers[0], f"this mention of {name} is not closed in its sentence.")
    if not words:
        raise broken(path, lines[0][0], "this sentence has no words.")


def _document(builder: DocumentBuilder, parsed: udapi.Document, entities: list[Any]) -> Document:
    positions: dict[Node, int] = {}
    gap = None
    for root in parsed.trees:
        gap = _add_sentence(builder, root, positions, gap)
    fields = parsed.meta["global.Entity"].split("-")
    mentions = ([_mention(builder, each, positions, fields) for each in entity.mentions] for entity in entities)
    document = builder.finish([[mention for mention in chain if mention] for chain in mentions], gap or "")
    details = parsed[0].trees[0].json.get(DETAILS, {})
    document.unlabelled, document.extra = details.get("unlabelled", []), details.get("extra", {})
    return document


def _add_sentence(builder: DocumentBuilder, root: Root, positions: dict[Node, int], gap: str | None) -> str | None:
    """Add the tokens as they are written (*zum*, not *zu dem*). `gap` and the result are stated whitespace."""
    tokens = [(token, [token] if isinstance(token, Node) else token.words) for token in root.token_descendants]
    for position, (_, nodes) in enumerate(tokens, len(builder)):
        positions.update(dict.fromkeys(nodes, position))
    usual = "" if not len(builder) else "\n\n" if root.newpar else " "
    for token, nodes in tokens:
        node = min(nodes, key=lambda node: node.get_attrs(["depth"], stringify=False)) if nodes[1:] else nodes[0]
        head = positions.get(node.parent, positions[node]) if node.deprel else None
        lemma, morph = ("" if value == "_" else value for value in (node.lemma, str(node.feats)))
        word = Word(lemma, node.upos or "", node.xpos or "", morph, head, node.deprel or "")
        before = unescape_spaces(str(token.misc["SpacesBefore"]))
        builder.add_token(token.form, word, (usual if gap is None else gap) + before)
        after = unescape_spaces(str(token.misc["SpacesAfter"]))
        usual, gap = " ", after or ("" if token.misc["SpaceAfter"] == "No" else None)
    builder.end_sentence()
    return gap


def _mention(
    builder: DocumentBuilder, mention: CorefMention, positions: dict[Node, int], fields: list[str]
) -> Mention | None:
    """None for a mention of empty nodes, which have no place in a text."""
    covered = [positions[node] for node in mention.words if node in positions]
    if not covered:
        return None
    heads = [mention.head] if len(covered) == 1 or _states_head(mention, fields) else []
    members = str(mention.other[GROUP_HEADS]).split("+")
    heads = [node for number, node in enumerate(mention.words, 1) if str(number) in members] or heads
    return builder.mention(min(covered), max(covered), [positions[node] for node in heads if node in positions])


def _states_head(mention: CorefMention, fields: list[str]) -> bool:
    """udapi takes the first word for the head where the file names none."""
    if mention.head is not mention.words[0]:
        return True
    chunks = _CHUNK.findall(mention.head.misc["Entity"])
    stated = (dict(zip(fields, values.split("-"), strict=False)) for opens, values, _ in chunks if opens)
    name = mention.entity.eid
    heads = [each.get("head") for each in stated if each.get("eid", name).partition("[")[0] == name]
    # Of one entity's mentions that start at one word, the longest opens first.
    rivals = (each for each in mention.head.coref_mentions if each.entity is mention.entity)
    longer = sum(each.words[0] is mention.head and len(each.words) > len(mention.words) for each in rivals)
    return "1" in heads[longer : longer + 1]
