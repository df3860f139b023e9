import shutil

import pytest

from spacy_coref_de.chains.records import AlternativeRecord
from spacy_coref_de.output.html import page_end, page_start, render_fragment, render_html, render_section

STORY = "[Anna]0N sucht [[ihren]0q Hund]1n. [Er]1p? hört [sie]0p nicht."
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def test_a_page_can_be_written_in_pieces(marked_doc, marked):
    assert render_html(marked_doc(STORY), "T") == page_start("T") + render_section(*marked(STORY)) + page_end()


def test_several_documents_get_headings(marked_doc):
    page = render_html(marked_doc(text) for text in (STORY, ""))
    assert "<h2>Document 2</h2>" in page
    assert "2 entities · 5 mentions" in page
    assert "0 entities · 0 mentions" in page


def test_a_runner_up_is_shown_by_its_entity(marked):
    text, (anna, dog) = marked(STORY)
    rival = AlternativeRecord(anna.mentions[1].start, anna.mentions[1].end, 0.25)
    dog = dog._replace(mentions=(dog.mentions[0], dog.mentions[1]._replace(alternatives=(rival,))))
    assert "linked to “ihren Hund”: 30%\nor Anna: 25%" in render_section(text, [anna, dog])


def test_an_unresolved_doc_is_refused(parser):
    with pytest.raises(ValueError, match="coref_de"):
        render_html(parser("Anna kam."))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def show(browser):
    """Opens HTML. The test fails if that raises an error or makes a request."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: trouble.append(request.url))

    def load(html):
        page.set_content(html)
        return page

    yield load
    page.close()
    assert trouble == []


def lit(page):
    return page.locator(".cd-mention.cd-lit").all_text_contents()


def test_hover_lights_a_chain_and_explains_the_link(show, marked_doc):
    page = show(render_html(marked_doc(STORY)))
    page.locator(".cd-mention").last.hover()
    assert lit(page) == ["Anna", "ihren", "sie"]
    assert page.locator(".cd-tip").text_content() == "Anna\nlinked to “ihren”: 90%"
    page.locator(".cd-entity").last.hover()
    assert lit(page) == ["ihren Hund", "Er"]
    page.locator("h1").hover()
    assert lit(page) == []


def test_a_click_keeps_a_chain_lit(show, marked_doc):
    page = show(render_html(marked_doc(STORY)))
    page.locator(".cd-entity").last.click()
    assert page.locator(":focus").text_content() == "ihren Hund"
    page.locator("h1").hover()
    assert lit(page) == ["ihren Hund", "Er"]
    page.keyboard.press("Escape")
    assert lit(page) == []


def test_the_keyboard_follows_a_chain(show, marked_doc):
    page = show(render_html(marked_doc(STORY)))
    page.keyboard.press("Tab")
    assert lit(page) == ["Anna", "ihren", "sie"]
    for key, reached in (("ArrowRight", "ihren"), ("ArrowLeft", "Anna"), ("ArrowLeft", "sie")):
        page.keyboard.press(key)
        assert page.locator(":focus").text_content() == reached


def test_chains_and_doubt_show_without_colour(show, marked_doc):
    mentions = show(render_html(marked_doc(STORY))).locator(".cd-mention")
    labels = mentions.evaluate_all("all => all.map(one => getComputedStyle(one, '::after').content)")
    assert [label.strip('"\u2060') for label in labels] == ["0", "1", "0", "1?", "0"]


def test_fragments_on_one_page_keep_apart(show, marked_doc):
    page = show(render_fragment(marked_doc(STORY)) + render_fragment(marked_doc("[Tom]0N lacht, weil [er]0p siegt.")))
    page.locator(".cd-mention").last.hover()
    assert lit(page) == ["Tom", "er"]
    page.locator(".cd-mention").last.click()
    page.keyboard.press("ArrowRight")
    assert page.locator(":focus").text_content() == "Tom"


def test_markup_stays_text(show, marked):
    markup = '"><i>&amp;</i></script></title><!--'
    text, chains = marked(f"[{markup}]0N\n\n  und [er]0p {markup}")
    page = show(page_start(markup) + render_section(text, chains, markup) + page_end())
    page.locator(".cd-mention").last.hover()
    assert page.locator(".cd-text").text_content() == text
    assert page.locator(".cd-tip").text_content().startswith(markup)
    assert page.title() == page.locator("h2").text_content() == page.locator(".cd-entity b").text_content() == markup
    assert page.locator("i").count() == 0


def test_a_phone_needs_no_sideways_scrolling(show, marked_doc):
    page = show(render_html(marked_doc(f"{STORY} {'Donau' * 40}")))
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator(".cd-mention").last.hover()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
