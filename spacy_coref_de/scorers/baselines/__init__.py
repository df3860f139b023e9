"""What the salience model was compared with. See docs/thesis.md."""

from importlib.util import find_spec

for _module, _package in (("sklearn", "scikit-learn"), ("pycrfsuite", "python-crfsuite")):
    if find_spec(_module) is None:
        raise ImportError(
            f"The baselines need {_package}. Install spacy-coref-de with its extra, as in: pip install '.[baselines]'"
        )
