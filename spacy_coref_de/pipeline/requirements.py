"""What a pipeline must provide. spaCy does not enforce a factory's `requires`."""

from spacy.language import Language
from spacy.tokens import Doc

_NEEDED = {"DEP": "a parser", "TAG": "a tagger", "MORPH": "a morphologizer"}
_ADVICE = "Add coref_de last in a German pipeline such as de_core_news_md (spacy-coref-de download)."


def require_german(nlp: Language) -> None:
    if nlp.lang != "de":
        raise ValueError(f"coref_de needs a German pipeline, but this one's language is {nlp.lang!r}. {_ADVICE}")


def require_parse(doc: Doc) -> None:
    missing = [component for attribute, component in _NEEDED.items() if not doc.has_annotation(attribute)]
    if missing:
        raise ValueError(f"coref_de needs {' and '.join(missing)} to run before it. {_ADVICE}")
    labels = set(doc.to_array("DEP").tolist())
    if any(doc.vocab.strings[label] in labels for label in ("nsubj", "det", "case", "advmod")):
        raise ValueError(f"coref_de needs TIGER dependency labels, but this parser gives Universal ones. {_ADVICE}")
