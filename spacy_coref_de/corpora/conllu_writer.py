"""Writing CorefUD's CoNLL-U."""

import json
import re

from spacy_coref_de.corpora.document import Document
from spacy_coref_de.corpora.layout import Bracket, Layout

ENTITY_FIELDS = "eid-etype-head-other"
# Our additions, in the places that CorefUD and udapi leave for them.
GROUP_HEADS = "heads"
DETAILS = "coref_de"

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[strnp\\])")


def escape_spaces(gap: str) -> str:
    return "".join(_ESCAPES.get(char, f"\\u{ord(char):04X}" if char.isspace() else char) for char in gap)


def unescape_spaces(value: str) -> str:
    return _ESCAPE.sub(lambda match: _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16)), value)


class ConlluWriter:
    """Formats the documents of one file, in which entity and sentence ids must be unique."""

    def __init__(self) -> None:
        self._entities = 0
        self._sentences = 0

    def __call__(self, document: Document) -> str:
        layout = Layout(document)
        lines = [f"# newdoc id = {_one_line(document.id) or 'document'}", f"# global.Entity = {ENTITY_FIELDS}"]
        details = {"unlabelled": document.unlabelled, "extra": document.extra}
        if any(details.values()):
            lines.append(f"# json_{DETAILS} = {json.dumps(details)}")
        for sentence in layout.sentences(whole_mentions=True) or [range(0)]:
            self._sentences += 1
            text = "".join(layout.form(position) + layout.gap_after(position) for position in sentence)
            lines += f"# sent_id = s{self._sentences}", f"# text = {_one_line(text)}"
            # udapi's way to keep a document without words.
            lines += self._rows(layout, sentence) or ["1\t_\t_\t_\t_\t_\t0\t_\t_\tEmpty=Yes"]
            lines.append("")
        self._entities += len(document.chains)
        return "\n".join(lines) + "\n"

    def _rows(self, layout: Layout, sentence: range) -> list[str]:
        rows, root = [], 0
        for number, position in enumerate(sentence, 1):
            word = layout.words[position]
            if word.head is None:
                head, relation = 0, ""
            elif word.head != position and word.head in sentence:
                head, relation = word.head - sentence.start + 1, word.dep
            else:
                # A sentence has one root.
                head, relation = root, "dep" if root else "root"
                root = root or number
            cells = [str(number), layout.form(position), word.lemma, word.pos, word.tag, word.morph, str(head)]
            cells += [relation, "", self._misc(layout, position)]
            rows.append("\t".join(_one_line(cell) or "_" for cell in cells))
        return rows

    def _misc(self, layout: Layout, position: int) -> str:
        marks = [f"{self._name(bracket)})" for bracket in layout.ending_at(position)]
        marks += map(self._opening, layout.starting_at(position))
        values = {"Entity": "".join(marks)}
        gap, is_last = layout.gap_after(position), position == len(layout.tokens) - 1
        if gap != ("" if is_last else " "):
            values |= {"SpacesAfter": escape_spaces(gap)} if gap else {"SpaceAfter": "No"}
        if position == 0:
            values["SpacesBefore"] = escape_spaces(layout.document.text[: layout.tokens[0][0]])
        return "|".join(f"{name}={value}" for name, value in values.items() if value)

    def _name(self, bracket: Bracket) -> str:
        return f"e{self._entities + bracket.chain + 1}"

    def _opening(self, bracket: Bracket) -> str:
        is_word = bracket.first == bracket.last
        heads = ["1"] if is_word else [str(head - bracket.first + 1) for head in bracket.heads]
        fields = f"--{heads[0]}" if heads else ""
        if len(heads) > 1:
            fields += f"-{GROUP_HEADS}:{'+'.join(heads)}"
        return f"({self._name(bracket)}{fields}{')' * is_word}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
