"""Chains as a picture: one self-contained HTML page, or a fragment for a notebook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files

from spacy.tokens import Doc

from spacy_coref_de.chains.records import ChainRecord, MentionRecord, Offsets
from spacy_coref_de.output import marking

TITLE = "Coreference chains"
# Steps of the golden angle keep the hues of neighbouring chains far apart.
FIRST_HUE, HUE_STEP = 255, 137.5
STRIP_WIDTH = 200
# Even markup that slipped through could load nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def render_html(docs: Doc | Iterable[Doc], title: str = TITLE) -> str:
    """A whole page for one resolved Doc or several."""
    documents = [docs] if isinstance(docs, Doc) else list(docs)
    sections = (
        render_section(doc.text, marking.stored_records(doc), f"Document {number}" if len(documents) > 1 else "")
        for number, doc in enumerate(documents, 1)
    )
    return page_start(title) + "".join(sections) + page_end()


def render_fragment(doc: Doc) -> str:
    """HTML to embed in another page. Any number of fragments can share one."""
    return _assets() + render_section(doc.text, marking.stored_records(doc))


def page_start(title: str = TITLE) -> str:
    """What comes before the first `render_section`."""
    title = escape(marking.printable(title))
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n'
        f'<title>{title}</title>\n{_assets()}</head>\n<body class="cd-page">\n<main>\n<h1>{title}</h1>\n'
        '<p class="cd-help">Point at a mention to light up its chain. Click to keep it lit, '
        "and follow it with <kbd>←</kbd> <kbd>→</kbd>.</p>\n"
    )


def page_end() -> str:
    return "</main>\n</body>\n</html>\n"


def render_section(text: str, chains: Sequence[ChainRecord], heading: str = "") -> str:
    """One document: its marked text beside the list of its entities."""
    mentions = sum(len(chain.mentions) for chain in chains)
    counts = (
        f"{marking.counted(len(chains), 'entity', 'entities')} · {marking.counted(mentions, 'mention', 'mentions')}"
    )
    entities = "".join(_entity(text, chain, number) for number, chain in enumerate(chains))
    title = f"<h2>{escape(marking.printable(heading))}</h2>" if heading else ""
    legend = ""
    if any(marking.is_unsure(mention) for chain in chains for mention in chain.mentions):
        legend = f'<p class="cd-legend">A dashed line and ? mark a link below {marking.SURE:.0%}.</p>'
    return (
        f'<section class="coref-de">{title}'
        f'<div class="cd-text" lang="de">{"".join(_marked_text(text, chains))}</div>'
        f'<aside class="cd-side"><p class="cd-counts">{counts}</p><ol>{entities}</ol>{legend}</aside></section>\n'
    )


@cache
def _assets() -> str:
    folder = files("spacy_coref_de.output")
    style, script = (folder.joinpath(name).read_text(encoding="utf-8") for name in ("picture.css", "picture.js"))
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def _marked_text(text: str, chains: Sequence[ChainRecord]) -> Iterator[str]:
    names: dict[Offsets, str] = {}
    for chain in chains:
        names |= dict.fromkeys(((each.start, each.end) for each in chain.mentions), marking.entity_name(text, chain))
    for piece in marking.bracketed(text, chains):
        if isinstance(piece, str):
            yield escape(piece, quote=False)
        elif piece.opens:
            classes = "cd-mention cd-unsure" if marking.is_unsure(piece.mention) else "cd-mention"
            details = escape(_details(text, chains[piece.chain], piece.mention, names))
            yield f'<span class="{classes}" {_identity(piece.chain)} tabindex="0" title="{details}">'
        else:
            yield "</span>"


def _identity(number: int) -> str:
    return f'data-chain="{number}" style="--hue:{(FIRST_HUE + number * HUE_STEP) % 360:.0f}"'


def _details(text: str, chain: ChainRecord, mention: MentionRecord, names: Mapping[Offsets, str]) -> str:
    lines = [marking.entity_name(text, chain)]
    if mention.antecedent is not None:
        antecedent = chain.mentions[mention.antecedent]
        confidence = "" if mention.score is None else f": {mention.score:.0%}"
        lines.append(f"linked to “{marking.excerpt(text, antecedent.start, antecedent.end)}”{confidence}")
    for start, end, score in mention.alternatives:
        lines.append(f"or {names.get((start, end)) or marking.excerpt(text, start, end)}: {score:.0%}")
    return "\n".join(lines)


def _entity(text: str, chain: ChainRecord, number: int) -> str:
    places = sorted({STRIP_WIDTH * mention.start // max(len(text), 1) for mention in chain.mentions})
    ticks = "".join(f"M{place} 0v8" for place in places)
    weakest = marking.weakest_link(chain)
    confidence = "" if weakest is None else f'<span class="cd-weakest">weakest link {weakest:.0%}</span>'
    return (
        f'<li><button type="button" class="cd-entity" {_identity(number)}><span class="cd-number">{number}</span>'
        f'<b lang="de">{escape(marking.entity_name(text, chain))}</b>'
        f'<span class="cd-size">{len(chain.mentions):,}×</span>'
        f'<span class="cd-forms" lang="de">{escape(marking.other_forms(text, chain))}</span>'
        f'<span class="cd-links"><svg viewBox="0 0 {STRIP_WIDTH} 8" preserveAspectRatio="none" aria-hidden="true">'
        f'<path d="{ticks}"/></svg>{confidence}</span></button></li>'
    )
