import runpy
from pathlib import Path

SUITE = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "behaviour.py"))


def test_the_default_model_passes_most_texts_of_every_phenomenon(nlp):
    results = {name: [SUITE["passes"](nlp, text) for text in texts] for name, texts in SUITE["read_cases"]().items()}
    assert [name for name, passed in results.items() if sum(passed) < len(passed) / 2] == []
    assert sum(map(sum, results.values())) >= 100
