import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.output.resolved import Edit, apply_edits, resolve_text

# Each is a marked text, and what its last sentence must become.
PERSONAL = [
    ("[Eine Pflegerin]1n kam. Peter half [ihr]1p.", "Peter half der Pflegerin."),
    ("[Ein junger Mann]1n stürzte. Anna half [ihm]1p.", "Anna half dem jungen Mann."),
    ("[Der Präsident]1n kam. Anna sah [ihn]1p.", "Anna sah den Präsidenten."),
    ("Wir danken [dem Nachbarn]1n. [Er]1p hat geholfen.", "Der Nachbar hat geholfen."),
    ("[Kleine Kinder]1n spielen. Anna spielt mit [ihnen]1p.", "Anna spielt mit den kleinen Kindern."),
    ("Anna hilft [den Lehrern]1n. [Sie]1p sind müde.", "Die Lehrer sind müde."),
    ("Das ist das Dach [eines alten Hauses]1n. [Es]1p steht am Fluss.", "Das alte Haus steht am Fluss."),
    ("[Ein Beamter]1n kam. Anna dankte [ihm]1p.", "Anna dankte dem Beamten."),
    ("[Ein 45-jähriger Mann]1n floh. Die Polizei fand [ihn]1p.", "Die Polizei fand den 45-jährigen Mann."),
    ("[Ein 45-Jähriger]1n floh. Die Polizei fand [ihn]1p.", "Die Polizei fand den 45-Jährigen."),
    ("[Eine Abgeordnete]1n sprach. Alle dankten [ihr]1p.", "Alle dankten der Abgeordneten."),
    ("[Ein Berliner Arzt]1n kam. Anna dankte [ihm]1p.", "Anna dankte dem Berliner Arzt."),
    ("[Der von allen geliebte König]1n starb. Man trauerte um [ihn]1p.", "Man trauerte um den König."),
    ("Sie wohnt im [Haus* am See]1n. [Es]1p hat drei Zimmer.", "Das Haus hat drei Zimmer."),
    ("[Das Mädchen]1n lachte. Peter half [ihr]1p.", "Peter half dem Mädchen."),
    ("[Die Mitarbeiter*:innen]1n streiken. Wir helfen [ihnen]1p.", "Wir helfen den Mitarbeiter:innen."),
    ("[Herr Müller]1N kam. Anna sah [ihn]1p.", "Anna sah Herrn Müller."),
    ("Anna traf [Herrn Müller]1N. [Er]1p lachte.", "Herr Müller lachte."),
    ("[Die Ärztin Anna Berg]1N kam. Wir dankten [ihr]1p.", "Wir dankten Anna Berg."),
    ("[Otto von Bismarck]1N war Kanzler. [Er]1p starb 1898.", "Otto von Bismarck starb 1898."),
    ("Das ist der Plan [Merkels]1N. [Sie]1p schimpft.", "Merkel schimpft."),
    ("[Die Schweiz]1N ist klein. Wir handeln mit [ihr]1p.", "Wir handeln mit der Schweiz."),
    ("Köln liegt am [Rhein]1N. [Er]1p ist lang.", "Der Rhein ist lang."),
    ("[Das schöne Berlin]1N wächst. [Es]1p hat viele Parks.", "Berlin hat viele Parks."),
    ("[Die Deutsche Bank]1N wankt. Niemand traut [ihr]1p.", "Niemand traut der Deutschen Bank."),
    ("[Die Firma Siemens]1N wächst. Wir arbeiten bei [ihr]1p.", "Wir arbeiten bei der Firma Siemens."),
    ("[Anna* und ein Student*]1g kamen. Wir halfen [ihnen]1p.", "Wir halfen Anna und dem Studenten."),
    ("[Tom]1N kam. [[Er]1p* und Anna*]2g aßen. Dann gingen [sie]2p.", "Dann gingen Tom und Anna."),
    ("[Tom]1N ruft [[seine]1q Mutter]2n an. Er dankt [ihr]2p.", "Er dankt Toms Mutter."),
    ("[Annas alter Hund]1n bellt. Tom spielt mit [ihm]1p.", "Tom spielt mit Annas altem Hund."),
    ("[Der Hund]1n bellt. Tom sagt: „[Er]1p hat Hunger.“", "Tom sagt: „Der Hund hat Hunger.“"),
    ("[Der Lehrer* und der Schüler*]1g kamen. [Sie]1p lachten.", "Der Lehrer und der Schüler lachten."),
    ("[Der Vermieter* und der Mieter*]1g stritten. [Sie]1p klagten.", "Der Vermieter und der Mieter klagten."),
    (
        "Wir danken [der Lehrerin* und der Angestellten*]1g. [Sie]1p lachten.",
        "Die Lehrerin und die Angestellte lachten.",
    ),
    ("Wir sahen die Hefte [der Lehrer* und der Schüler*]1g. [Sie]1p lachten.", "Die Lehrer und die Schüler lachten."),
    ("Wegen [der Schüler]1n blieb er. [Sie]1p lachten.", "Die Schüler lachten."),
    ("Wir gedenken [der Opfer]1n. [Sie]1p starben.", "Die Opfer starben."),
    ("[Ursula von der Leyen]1N lobte die Stadt. Man dankte [ihr]1p.", "Man dankte Ursula von der Leyen."),
    ("[Alexander Van der Bellen]1N kam. [Er]1p ging.", "Alexander Van der Bellen ging."),
    ("Wir kommen von [der Elbe]1N. [Sie]1p ist breit.", "Die Elbe ist breit."),
    ("[Der FC Köln]1N verlor. [Er]1p stieg ab.", "Der FC Köln stieg ab."),
    ("[Der CEO Tim Cook]1N klagt. [Er]1p geht.", "Tim Cook geht."),
    ("[Das Hotel „Adler*“]1N brannte. [Es]1p wird neu gebaut.", "Das Hotel „Adler“ wird neu gebaut."),
    ('[Die Bewegung "People First*"]1N wächst. [Sie]1p hilft.', 'Die Bewegung "People First" hilft.'),
    ("[Die Wohnbau GmbH]1N klagt. [Sie]1p will Geld.", "Die Wohnbau GmbH will Geld."),
    ("[Die Robert Bosch GmbH]1N klagt. [Sie]1p will Geld.", "Die Robert Bosch GmbH will Geld."),
    ("[Die Müller GmbH* & Co. KG]1N klagt. Wir helfen [ihr]1p gern.", "Wir helfen der Müller GmbH & Co. KG gern."),
]
POSSESSIVE = [
    ("[Peter]1N lacht. [Sein]1q Haus ist fertig.", "Peters Haus ist fertig."),
    ("[Hans]1N lacht. [Sein]1q Haus ist fertig.", "Hans’ Haus ist fertig."),
    ("[Herr Müller]1N lacht. [Sein]1q Haus ist fertig.", "Herrn Müllers Haus ist fertig."),
    ("[Peter]1N lacht. [Er]1p verkauft [sein]1q Haus.", "Peter verkauft Peters Haus."),
    ("[Peter]1N lacht. Wir sind in [seinem]1q alten, roten Haus.", "Wir sind in Peters altem, rotem Haus."),
    ("[Peter]1N lacht. [Seine]1q alten Freunde kommen.", "Peters alte Freunde kommen."),
    ("[Peter]1N lacht. Wir sind in [seinem]1q Berliner Büro.", "Wir sind in Peters Berliner Büro."),
    ("[Peter]1N lacht. Wir reden mit [seinem]1q Angestellten.", "Wir reden mit Peters Angestelltem."),
    ("[Anna]1N lacht. Wir reden mit [ihrer]1q kleinen Tochter.", "Wir reden mit Annas kleiner Tochter."),
    ("[Anna]1N lacht. Das Haus [ihrer]1q Mutter ist fertig.", "Das Haus der Mutter von Anna ist fertig."),
    ("[Der Nachbar]1n lacht. [Sein]1q Haus ist fertig.", "Das Haus des Nachbarn ist fertig."),
    ("[Der Nachbar]1n lacht. [Sein]1q alter Hund bellt.", "Der alte Hund des Nachbarn bellt."),
    ("[Der Mann]1n lacht. In [seinem]1q Haus am See spukt es.", "Im Haus des Mannes am See spukt es."),
    ("[Die Frau]1n lacht. [Ihr]1q Angestellter weint.", "Der Angestellte der Frau weint."),
    ("[Die Frau]1n lacht. [Ihre]1q Söhne und Töchter kommen.", "Die Söhne und Töchter der Frau kommen."),
    ("[Die Schweiz]1N ist klein. [Ihre]1q Berge sind hoch.", "Die Berge der Schweiz sind hoch."),
    ("[DWD]1N warnt vor Sturm. [Der DWD]1N rät zur Vorsicht. [Seine]1q App hilft.", "Die App des DWD hilft."),
    ("[Der Iran]1N droht. [Sein]1q Heer ist groß.", "Das Heer des Iran ist groß."),
    ("[Anna* und Tom*]1g lachen. [Ihr]1q Haus ist fertig.", "Annas und Toms Haus ist fertig."),
    ("[Der Maler]1n liebt [Anna]2N. [Sein]1q Bild von [ihr]2p ist schön.", "Das Bild des Malers von Anna ist schön."),
    ("[Ursula von der Leyen]1N lobte die Stadt. [Ihre]1q Rede war lang.", "Ursula von der Leyens Rede war lang."),
    ("[Der FC Köln]1N verlor. [Sein]1q Trainer tobte.", "Der Trainer des FC Köln tobte."),
    ("[Der 1. FC Köln]1N verlor. [Sein]1q Trainer tobte.", "Der Trainer des 1. FC Köln tobte."),
    ("[Der VfB Stuttgart]1N verlor. [Sein]1q Trainer tobte.", "Der Trainer des VfB Stuttgart tobte."),
    ("[Die Nord Bau GmbH]1N klagt. [Sie]1p will [ihr]1q Geld.", "Die Nord Bau GmbH will das Geld der Nord Bau GmbH."),
    ("[Die Deutsche Bahn AG]1N klagt. [Ihr]1q Chef lacht.", "Der Chef der Deutschen Bahn AG lacht."),
]
LEFT_ALONE = [
    "[Von der Leyen]1N lobte die Stadt. Man dankte [ihr]1p.",
    "[Der Mann]1n, [der]1r lacht, ist alt.",
    "[Anna]1N sagt: „[Ich]1p mag [meinen]1q Hund.“",
    "[Frau Berg]1N, kommen [Sie]1p bitte! [Ihr]1q Taxi wartet.",
    "[Die Kinder]1n spielen. „Kommt [ihr]1p mit?“",
    "[Peter]1N kam. [Er]1p? lachte. Dann ging [er]1p.",
    "[Er]1p kam. Dann ging [er]1p.",
    "[Jeder Gast]1n zahlt, wenn [er]1p geht.",
    "[Die Regierung]1n tagt. [Sie]1p haben viel zu tun.",
    "[Peter]1N kam. [Ihn]1p rief Anna.",
    "[Der Mann]1n lacht. [Sein]1q Bruder Karl weint.",
    "[Der König]1n kam. [Seine]1q Majestät war müde.",
    "[Das Gericht]1n hat entschieden. [Es]1p wird Zeit, dass wir handeln.",
    "[Das Projekt]1n wächst. Daher ist [es]1p schwer, Helfer zu finden.",
    "[Das Land]1n wuchs. Dann reiste [er]1p nach Rom.",
    "[Die Gäste]1n kamen. [Sie]1p alle lachten.",
    "",
]


@pytest.mark.parametrize(("text", "expected"), PERSONAL + POSSESSIVE)
def test_replacements(marked_doc, text, expected):
    assert resolve_text(marked_doc(text)).text.endswith(f". {expected}")


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_what_is_left_alone(marked_doc, text):
    doc = marked_doc(text)
    assert resolve_text(doc) == (doc.text, ())


@pytest.mark.parametrize("marks", ["„“", "»«", "‚‘", "‘’", "()"])
@pytest.mark.parametrize(
    "name", ["Das Hotel <Adler>", "Das Werk <Nord Zwei>", "Das <Adler> Hotel", "Das Haus <Am See>"]
)
def test_a_name_is_never_repeated_with_half_of_its_marks(nlp, marks, name):
    doc = nlp(f"{name.replace('<', marks[0]).replace('>', marks[1])} brannte. Es wird neu gebaut. Sein Dach fehlt.")
    resolved = resolve_text(doc).text
    assert resolved.count(marks[0]) == resolved.count(marks[1])


def test_edits_point_into_the_original(marked_doc):
    doc = marked_doc("😀 [Der Mann]1n kam.\n\n[Er]1p blieb in [seinem]1q Haus.")
    assert resolve_text(doc).edits == (Edit(17, 19, "Der Mann"), Edit(26, 40, "im Haus des Mannes"))


def test_brackets(marked_doc):
    doc = marked_doc("[Ein Student]1n kam. Anna gab [ihm]1p [sein]1q Buch. [Jeder Gast]2n zahlt, wenn [er]2p geht.")
    assert resolve_text(doc, style="brackets").text == (
        "Ein Student kam. Anna gab ihm [der Student] sein [der Student] Buch. "
        "Jeder Gast zahlt, wenn er [Jeder Gast] geht."
    )


def test_a_group_inside_a_group_gives_no_name(marked_doc):
    doc = marked_doc("[Anna* und Tom*]1g kamen. [[Sie]1p* und Eva*]2g aßen. Dann gingen [sie]2p.")
    assert resolve_text(doc).text.endswith("Dann gingen sie.")


def test_a_name_that_ends_in_a_dot(marked_doc):
    doc = marked_doc("[Ludwig XIV]1N. herrschte lange. [Sein]1q Hof diente [ihm]1p.")
    assert resolve_text(doc).text.endswith("Der Hof von Ludwig XIV. diente Ludwig XIV.")


def test_a_word_in_lower_case_is_no_name(marked_doc):
    doc = marked_doc("Dort wohnt [schmidt]1N. [Er]1p lacht.")
    assert resolve_text(doc).edits == ()


def test_min_score(marked_doc):
    doc = marked_doc("[Peter]1N kam. [Er]1p? lachte.")
    assert resolve_text(doc, min_score=0.3).text == "Peter kam. Peter lachte."


def test_es_needs_a_surer_link(marked_doc):
    doc = marked_doc("[Das Haus]1n ist alt. [Es]1p steht leer. [Der Mann]2n lacht. [Er]2p geht.")
    assert [edit.text for edit in resolve_text(doc, min_score=0.85).edits] == ["Der Mann"]


@pytest.mark.skipif(not spacy.util.is_package("de_core_news_sm"), reason="needs de_core_news_sm")
def test_a_small_pipeline_without_lemmas_or_entities(marked_doc):
    pipeline = spacy.load("de_core_news_sm", exclude=["lemmatizer", "ner"])
    text = "[Anna Berg]1N traf [einen alten Studenten]2n. [Er]2p lobte [ihr]1q Buch. [Sie]1p mag [sein]2q Auto."
    assert resolve_text(marked_doc(text, pipeline)).text.endswith(
        "Der alte Student lobte Anna Bergs Buch. Anna Berg mag das Auto des alten Studenten."
    )


def test_refusals(marked_doc, parser):
    with pytest.raises(ValueError, match="brackets"):
        resolve_text(marked_doc("Hallo"), style="fett")
    with pytest.raises(ValueError, match="probability"):
        resolve_text(marked_doc("Hallo"), min_score=80)
    with pytest.raises(ValueError, match="coref_de"):
        resolve_text(parser("Hallo"))
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abcd", [Edit(0, 2, "x"), Edit(1, 3, "y")])


MENTIONS = "[Anna]1N [Herrn]1N [Haus]1n [Kinder]2n [er]1p [ihr]1p [ihnen]2p [Sie]2p [seinem]1q [ihre]2q"
WORDS = f"{MENTIONS} in das alten und „ “ , ."


@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "[Anna* und [er]2p*]2g"]), max_size=12))
def test_any_word_salad_gives_sound_edits(marked_doc, words):
    doc = marked_doc(" ".join(words))
    for style in ("replace", "brackets"):
        text, edits = resolve_text(doc, style=style)
        assert text == apply_edits(doc.text, edits)
        assert all(edit.text and edit.start < edit.end for edit in edits)
