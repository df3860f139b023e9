"""The `._` attributes. They are getters over `doc.spans`, which a DocBin keeps."""

from typing import Any

from spacy.tokens import Doc, Token

from spacy_coref_de.chains.storage import GROUP
from spacy_coref_de.chains.views import Chains, chains_of_doc, chains_of_token


def _stored_by_coreferee(doc: Doc, offset: int | None) -> Any:
    """coreferee uses the same attribute name. Its results stay readable on Docs that we did not resolve."""
    return doc.user_data.get(("._.", "coref_chains", offset, None))  # type: ignore[call-overload]


def _doc_chains(doc: Doc) -> Any:
    return chains_of_doc(doc) if GROUP in doc.spans else _stored_by_coreferee(doc, None)


def _token_chains(token: Token) -> Any:
    return chains_of_token(token) if GROUP in token.doc.spans else _stored_by_coreferee(token.doc, token.idx)


def _resolved(doc: Doc) -> str | None:
    from spacy_coref_de.output.resolved import resolve_text

    return resolve_text(doc).text if GROUP in doc.spans else None


def _markables(doc: Doc) -> Any:
    from spacy_coref_de.pipeline.stages import stored_markables

    return stored_markables(doc)


def _page(chains: Chains) -> str:
    from spacy_coref_de.output.html import render_fragment

    return render_fragment(chains.doc)


def register_extensions() -> None:
    Doc.set_extension("coref_chains", getter=_doc_chains, force=True)
    Token.set_extension("coref_chains", getter=_token_chains, force=True)
    Doc.set_extension("coref_resolved", getter=_resolved, force=True)
    Doc.set_extension("coref_markables", getter=_markables, force=True)
    Chains._repr_html_ = _page  # type: ignore[attr-defined]  # Here, since chains/ must not import output/.
