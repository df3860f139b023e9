"""Build the verb-argument graph and the role-tagged vectors from a folder of German text.

text -> parsed shards -> tuples and role-tagged clauses per shard -> models -> arrays

The files of the first two steps are named by a hash of their input, so a new run does only what is missing.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from hashlib import file_digest, sha256
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
import typer
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from spacy_coref_de.corpora.files import numbered_lines, plain_name, write_whole
from spacy_coref_de.corpora.jsonl import read_jsonl
from spacy_coref_de.german.arguments import OWNED, RELATIONS, VERB, Slot, read_continuations, read_tuples, tagged
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.semantics import knowledge
from spacy_coref_de.semantics.embedding import export_vectors, train_vectors
from spacy_coref_de.semantics.graph import build_graph, export_graph
from spacy_coref_de.semantics.knowledge import CLASSES, class_of, known_form, pack_words
from spacy_coref_de.semantics.selection import row_number

TUPLES_VERSION = 1
PIECE_CHARACTERS = 4_000
LONGEST_PARAGRAPH = 100_000
SHARD_CHARACTERS = 1_500_000
LEAST_COUNT = 10


def ids_of(path: Path) -> Iterator[str]:
    if plain_name(path).suffix.lower() == ".jsonl":
        yield from (document.id for document in read_jsonl(path))
    else:
        yield from (line.strip() for _, line in numbered_lines(path) if line.strip())


def paragraphs_of(path: Path, left_out: set[str]) -> Iterator[str]:
    """A .txt file's id is its name. A record is left out by its `id` or by the `work` that it is part of."""
    name = plain_name(path)
    if name.suffix.lower() == ".jsonl":
        for document in read_jsonl(path):
            if left_out.isdisjoint((document.id, str(document.extra.get("work", document.id)))):
                yield from document.text.splitlines()
    elif name.stem not in left_out:
        yield from (line for _, line in numbered_lines(path))


def batches(texts: Iterator[str], characters: int) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def pieces_of(path: Path, left_out: set[str]) -> Iterator[str]:
    """Texts of a size that the parser handles quickly and in little memory."""
    paragraphs = (
        paragraph[start : start + LONGEST_PARAGRAPH]
        for paragraph in map(str.strip, paragraphs_of(path, left_out))
        for start in range(0, len(paragraph), LONGEST_PARAGRAPH)
    )
    return map("\n".join, batches(paragraphs, PIECE_CHARACTERS))


def parse(files: Sequence[Path], left_out: set[str], pipeline: str, folder: Path) -> list[Path]:
    nlp = spacy.load(pipeline, exclude=["ner"])
    folder.mkdir(parents=True, exist_ok=True)
    shards = []
    with tqdm(desc="Parsing", unit=" characters", unit_scale=True) as progress:
        for pieces in chain.from_iterable(batches(pieces_of(file, left_out), SHARD_CHARACTERS) for file in files):
            digest = sha256(json.dumps([pipeline, nlp.meta["version"], pieces]).encode()).hexdigest()
            shards.append(shard := folder / f"{digest[:24]}.spacy")
            if not shard.exists():
                with write_whole(shard, binary=True) as stream, nlp.memory_zone():
                    stream.write(DocBin(docs=nlp.pipe(pieces, batch_size=4)).to_bytes())
            progress.update(sum(map(len, pieces)))
    return shards


def extract(shard: Path, folder: Path) -> Path:
    """Write what the models need of one parsed shard."""
    with shard.open("rb") as stream:
        target = folder / f"{file_digest(stream, 'sha256').hexdigest()[:24]}.v{TUPLES_VERSION}.json"
    if not target.exists():
        tuples: Counter[tuple[str, Slot]] = Counter()
        clauses, continuations = [], []
        for doc in DocBin().from_disk(shard).get_docs(Vocab()):
            syntax = Syntax(doc)
            found, words = read_tuples(syntax)
            tuples.update(found)
            clauses += words
            continuations += read_continuations(syntax)
        rows = [(filler, *slot, count) for (filler, slot), count in tuples.items()]
        folder.mkdir(parents=True, exist_ok=True)
        with write_whole(target) as stream:
            stream.write(json.dumps({"tuples": rows, "clauses": clauses, "continuations": continuations}))
    return target


def read_part(extracts: Sequence[Path], part: str, task: str) -> Iterator[list]:
    for path in tqdm(extracts, desc=task, unit=" shards"):
        yield from json.loads(path.read_text(encoding="utf-8"))[part]


def folding(counts: Counter[str], least: int) -> Callable[[str], str]:
    """A function that puts the head in place of a rare compound, so that its evidence is not lost."""

    @cache
    def fold(word: str) -> str:
        return known_form(word, lambda form: counts[form] >= least) or word

    return fold


def count_tuples(extracts: Sequence[Path]) -> Counter[tuple[str, Slot]]:
    tuples: Counter[tuple[str, Slot]] = Counter()
    for filler, predicate, relation, count in read_part(extracts, "tuples", "Counting"):
        tuples[filler, Slot(predicate, relation)] += count
    return tuples


def graph_arrays(extracts: Sequence[Path], least: int) -> tuple[dict[str, np.ndarray], Callable[[str], str]]:
    """Also returns how rare nouns were folded."""
    found = count_tuples(extracts)
    counts: Counter[str] = Counter()
    for (filler, _), count in found.items():
        counts[filler] += count
    fold = folding(counts, least)
    tuples: Counter[tuple[str, Slot]] = Counter()
    for (filler, slot), count in found.items():
        if slot.predicate.endswith(mark := tagged("", OWNED)):
            slot = Slot(fold(slot.predicate.removesuffix(mark)) + mark, slot.relation)
        tuples[fold(filler), slot] += count
    graph = build_graph(tuples, least_noun=least // 2, least_predicate=least)
    if not graph:
        raise typer.BadParameter(f"No verb occurs {least} times with an argument. Add text, or lower --least-count.")
    print(f"{tuples.total():,} tuples; {len(graph):,} nodes, {graph.number_of_edges():,} edges")
    nouns, predicates, arrays = export_graph(graph)

    rows = {
        Slot(predicate, relation): row_number(number, place)
        for number, predicate in enumerate(predicates)
        for place, relation in enumerate(RELATIONS)
    }
    classes = np.zeros((len(rows), len(CLASSES)), np.uint32)
    class_of_filler = cache(class_of)
    for (filler, slot), count in tuples.items():
        if slot in rows and (name := class_of_filler(filler)):
            classes[rows[slot], CLASSES.index(name)] += count
    continuations = np.zeros((len(rows), 2), np.uint32)
    for taken, passed in read_part(extracts, "continuations", "Continuations"):
        for column, slot in enumerate((Slot(*taken), Slot(*passed))):
            if taken != passed and slot in rows:
                continuations[rows[slot], column] += 1
    arrays |= {"nouns": pack_words(nouns), "predicates": pack_words(predicates)}
    return arrays | {"classes": classes, "continuations": continuations}, fold


def vector_arrays(
    extracts: Sequence[Path], fold: Callable[[str], str], least: int, work: Path
) -> dict[str, np.ndarray]:
    @cache
    def token(word: str) -> str:
        lemma, _, role = word.rpartition("/")
        return "_".join(tagged(lemma if role == VERB else fold(lemma), role).split())

    # Shards of one source lie together, and word2vec would favour the last source that it reads.
    mixed = sorted(extracts)
    with write_whole(corpus := work / "clauses.txt") as stream:
        stream.writelines(" ".join(map(token, words)) + "\n" for words in read_part(mixed, "clauses", "Clauses"))
    words, arrays = export_vectors(train_vectors(corpus, least_count=least))
    print(f"{len(words):,} vectors")
    return arrays | {"words": pack_words(words)}


def main(
    text: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help=".txt, .jsonl(.xz) or parsed .spacy files")
    ],
    output: Annotated[Path, typer.Argument(file_okay=False, help=f"The folder for {knowledge.KNOWLEDGE_FILE}")],
    work: Annotated[Path, typer.Option(help="The folder for the shards")] = Path("work/semantics"),
    leave_out: Annotated[
        list[Path] | None, typer.Option(exists=True, help="Ids of documents: one a line, or a .jsonl corpus")
    ] = None,
    pipeline: str = "de_core_news_md",
    least_count: Annotated[
        int, typer.Option(min=1, help="How often a verb or a vector's word must occur")
    ] = LEAST_COUNT,
) -> None:
    """Build the verb-argument graph and the role-tagged vectors. An interrupted run resumes when started again."""
    files = [
        path for path in sorted(text.rglob("*")) if path.is_file() and work.resolve() not in path.resolve().parents
    ]
    raw = [path for path in files if plain_name(path).suffix.lower() in (".txt", ".jsonl")]
    shards = [path for path in files if path.suffix == ".spacy"]
    if not raw and not shards:
        raise typer.BadParameter(f"{text} holds no .txt, .jsonl, .jsonl.xz or .spacy file.")
    if shards and leave_out:
        raise typer.BadParameter("--leave-out cannot be applied to .spacy files.")
    if raw:
        shards += parse(raw, {name for path in leave_out or () for name in ids_of(path)}, pipeline, work / "parsed")
    extracts = [extract(shard, work / "tuples") for shard in tqdm(shards, desc="Tuples", unit=" shards")]
    arrays, fold = graph_arrays(extracts, least_count)
    arrays |= vector_arrays(extracts, fold, least_count, work)
    output.mkdir(parents=True, exist_ok=True)
    with write_whole(output / knowledge.KNOWLEDGE_FILE, binary=True) as stream:
        np.savez_compressed(stream, version=knowledge.FORMAT_VERSION, **arrays)


if __name__ == "__main__":
    typer.run(main)
