"""Redraw docs/picture.png from the default model's output. Needs playwright, and chromium on the PATH.

Usage: python scripts/screenshot.py
"""

import shutil
from pathlib import Path

import spacy
from playwright.sync_api import sync_playwright

from spacy_coref_de.output.html import render_html

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "picture.png"
TEXT = """\
Die Uhrmacherin Marta Lindner führt in Görlitz eine kleine Werkstatt. Die 52-Jährige hat sie \
von ihrem Vater übernommen, der dort vierzig Jahre lang gearbeitet hatte.

Im März brachte ihr ein junger Mann eine Taschenuhr. Er hatte sie auf dem Dachboden gefunden. \
Lindner öffnete die Uhr und lachte. „Ich kenne sie gut“, sagte sie zu ihm. \
Ihr Vater hatte die Uhr gebaut. Der Mann lächelte und ließ sie dort."""


def main() -> None:
    nlp = spacy.load("de_core_news_md")
    nlp.add_pipe("coref_de")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1040, "height": 2000}, device_scale_factor=1.5, offline=True)
        page.set_content(render_html(nlp(TEXT), "Die Taschenuhr"))
        page.set_viewport_size({"width": 1040, "height": page.evaluate("document.body.offsetHeight")})
        page.locator(".cd-mention").last.hover()
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
