"""Time and memory of every model, stage and output, as ratios to de_core_news_md's parse in the same run.

python benchmarks/speed.py TEXT_FOLDER [SECTION ...]

TEXT_FOLDER holds .jsonl or .jsonl.xz files with `id` and `text`; records with a `work` field are chapters of novels.
The sections are api, trf, growth, startup and command. Each runs in a process of its own, on one core.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_coref_de import render_html, resolve_text
from spacy_coref_de.corpora import read_corpus
from spacy_coref_de.evaluation import score_examples
from spacy_coref_de.german.agreement import set_readings
from spacy_coref_de.german.markables import find_markables
from spacy_coref_de.german.syntax import Syntax

PIPELINE = "de_core_news_md"
ARTICLES, ARTICLE_LENGTH, NOVEL_LENGTH = 150, 3_000, 600_000


def sample(folder: Path, target: Path) -> None:
    """Write one-sentence texts, articles and the beginning of the longest novel."""
    articles, novels = [], {}
    for document in read_corpus(folder):
        if "work" in document.extra:
            novels.setdefault(document.extra["work"], []).append(document.text)
        elif len(document.text) > ARTICLE_LENGTH:
            articles.append(document.text[: document.text.rfind(". ", 0, ARTICLE_LENGTH) + 1])
    chosen = random.Random(0).sample(articles, min(len(articles), 8 * ARTICLES))
    longest = "\n\n".join(max(novels.values(), key=lambda chapters: sum(map(len, chapters))))
    texts = {
        "sentences": [text[: text.find(". ", 60) + 1] for text in chosen[: 4 * ARTICLES]],
        "articles": chosen[:ARTICLES],
        "novel": [longest[:NOVEL_LENGTH]],
        "corpus": chosen,
    }
    target.write_text(json.dumps(texts))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def resolver(**config: object) -> Callable[[Doc], object]:
    component = spacy.blank("de").add_pipe("coref_de", config=config)
    return lambda doc: [mention.span for chain in component(doc)._.coref_chains for mention in chain]


def ratios(texts: dict[str, list[str]], tasks: dict[str, Callable[[Doc], object]]) -> None:
    nlp = spacy.load(PIPELINE)
    docs: dict[str, list[Doc]] = {name: [] for name in texts}
    parse = {name: seconds(partial(docs[name].extend, nlp.pipe(texts[name]))) for name in texts}
    row("Ratio to the parse", *texts)
    row("(tokens a second in the parse)", *(round(sum(map(len, docs[name])) / parse[name]) for name in texts))
    for label, task in tasks.items():
        task(nlp.add_pipe("coref_de")(nlp("Anna sah den Hund, als er sie rief.")))  # Loading is timed on its own.
        nlp.remove_pipe("coref_de")
        row(label, *(seconds(partial(_each, task, docs[name])) / parse[name] for name in texts))


def _each(task: Callable[[Doc], object], docs: Iterable[Doc]) -> None:
    for doc in docs:
        task(doc)


def api(texts: dict[str, list[str]]) -> None:
    def agreement(doc: Doc) -> None:
        syntax = Syntax(doc)
        set_readings(find_markables(syntax), syntax)

    tasks = {
        "`fast`, reading the chains included": resolver(),
        "`salience`": resolver(model="salience", semantics=False),
        "`salience` with semantics": resolver(model="salience", semantics=True),
        "`fast` with semantics": resolver(semantics=True),
        "markables alone": lambda doc: find_markables(Syntax(doc)),
        "markables and agreement": agreement,
        "resolved text": resolve_text,
        "HTML": render_html,
        "all metrics": lambda doc: score_examples([Example(doc, doc)]),
    }
    ratios({name: texts[name] for name in ("sentences", "articles", "novel")}, tasks)


def trf(texts: dict[str, list[str]]) -> None:
    shortened = {"sentences": texts["sentences"][:200], "articles": texts["articles"][:40]}
    ratios(shortened | {"novel": [texts["novel"][0][:100_000]]}, {"`trf`": resolver(model="trf")})


def growth(texts: dict[str, list[str]]) -> None:
    """A longer text is the novel again and again, which keeps every name and noun in play."""
    doc = spacy.load(PIPELINE)(texts["novel"][0])
    doc.tensor = doc.tensor[:0]
    longest = Doc.from_docs([doc] * (1_000_000 // len(doc) + 1))
    sizes = (10_000, 100_000, 1_000_000)
    groups = [[longest[start : start + size].as_doc() for start in range(0, 100_000, size)] for size in sizes]
    row("Time per token", *(f"{size:,} tokens" for size in sizes))
    for model in ("fast", "salience"):
        task = resolver(model=model)
        task(doc)  # Fills the caches of words, which would otherwise favour the repeats.
        times = [seconds(partial(_each, task, docs)) / sum(map(len, docs)) for docs in groups]
        row(f"`{model}`", *(each / times[0] for each in times))


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def startup(texts: dict[str, list[str]]) -> None:
    program = f"""
import resource, time, spacy
nlp = spacy.load("{PIPELINE}")
doc = nlp("Anna sah den Nachbarshund, als er sie rief.")
memory = lambda: int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() >> 20
before, start = memory(), time.process_time()
nlp.add_pipe("coref_de")(doc)
print(f"| `add_pipe` and the first text | {{time.process_time() - start:.2f}} s | {{memory() - before}} MB |")
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def run(*arguments: object) -> tuple[float, int]:
    """Python's wall time and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss // 1024


def command(texts: dict[str, list[str]]) -> None:
    plain = f"""
import json, spacy, sys
sum(map(len, spacy.load("{PIPELINE}").pipe(json.loads(line)["text"] for line in open(sys.argv[1]))))
"""
    row("Start-up included", "Speed against a plain parse", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for name, jobs in (("sentences", [1]), ("corpus", [1, 2]), ("novel", [1])):
            path = Path(folder, f"{name}.jsonl")
            path.write_text("".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in enumerate(texts[name])))
            baseline, memory = run("-c", plain, path)
            row(f"`nlp.pipe` without coreference, {name}", 1.0, memory)
            for count in jobs:
                wall, memory = run("-m", "spacy_coref_de", "resolve", path, "-qf", "jsonl", "--jobs", count)
                row(f"`resolve --jobs {count}`, {name}", baseline / wall, memory)


SECTIONS = {section.__name__: section for section in (api, trf, growth, startup, command)}

if __name__ == "__main__":
    source, *names = sys.argv[1:]
    if Path(source).suffix == ".json":
        SECTIONS[names[0]](json.loads(Path(source).read_text()))
        print(f"Peak memory of section {names[0]}: {peak_megabytes()} MB\n")
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sample(Path(source), Path(scratch, "texts.json"))
            for name in names or SECTIONS:
                one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
                subprocess.run([sys.executable, __file__, Path(scratch, "texts.json"), name], check=True, env=one_core)
