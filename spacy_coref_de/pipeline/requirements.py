"""What a pipeline must provide. spaCy does not enforce a factory's `requires`."""

from spacy.language import Language
from spacy.tokens import Doc

_NEEDED = {"DEP": "a parser", "TAG": "a tagger", "MORPH": "a morphologizer"}
_ADVICE = "Add coref_de last in a German pipeline such as de_core_news_md (spacy-coref-de download)."


def require_german(nlp: Language) -> None:
    if nlp.lang != "de":
        raise ValueError(f"coref_de needs a German pipeline, but this one's language is {nlp.lang!r}. {_ADVICE}")


def require_parse(doc: Doc) -> None:
    columns = doc.to_array(list(_NEEDED)).T
    # `has_annotation` would be content with the tags that an attribute ruler gives to line breaks.
    missing = [
        name for name, column in zip(_NEEDED.values(), columns, strict=True) if 3 * (column > 0).sum() < len(doc)
    ]
    if missing:
        raise ValueError(f"coref_de needs {' and '.join(missing)} to run before it. {_ADVICE}")
    labels = set(columns[0].tolist())
    if any(doc.vocab.strings[label] in labels for label in ("nsubj", "det", "case", "advmod")):
        raise ValueError(f"coref_de needs TIGER dependency labels, but this parser gives Universal ones. {_ADVICE}")
