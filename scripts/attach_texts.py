"""Join stand-off labels to the texts that they were made on, and print a corpus as JSON Lines.

python scripts/attach_texts.py corpus/standoff.xz TEXT_FOLDER > labelled.jsonl
"""

import json
import lzma
import sys
from pathlib import Path
from zlib import crc32

from spacy_coref_de.corpora import read_corpus


def main(standoff: Path, folder: Path) -> None:
    texts = {document.id: document.text for document in read_corpus(folder)}
    with lzma.open(standoff, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            name, start = record["id"], record["start"]
            text = texts.get(name, "")[start : start + record["length"]]
            if crc32(text.encode()) != record["crc32"]:
                sys.exit(f"{folder} lacks {name}, or its text is not the one that was labelled.")
            print(json.dumps({"id": f"{name}@{start}", "text": text, "chains": record["chains"]}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
