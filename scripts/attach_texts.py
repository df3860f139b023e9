"""Join stand-off labels to the texts that they were made on, and print a corpus as JSON Lines.

python scripts/attach_texts.py corpus/standoff.xz TEXT_FOLDER > labelled.jsonl
"""

import json
import lzma
import sys
from pathlib import Path
from zlib import crc32

from spacy_coref_de.corpora import read_corpus


def main(standoff: Path, texts: Path) -> None:
    with lzma.open(standoff, "rt", encoding="utf-8") as lines:
        records = {record["id"]: record for record in map(json.loads, lines)}
    for document in read_corpus(texts):
        if record := records.pop(document.id, None):
            text = document.text[: record["length"]]
            if crc32(text.encode()) != record["crc32"]:
                sys.exit(f"The text of {document.id} is not the one that was labelled.")
            print(json.dumps({"id": document.id, "text": text, "chains": record["chains"]}))
    if records:
        sys.exit(f"{texts} lacks {len(records)} of the labelled texts, such as {next(iter(records))}.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
