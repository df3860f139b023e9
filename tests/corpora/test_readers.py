import re
import tarfile

import pytest
from spacy.vocab import Vocab

from spacy_coref_de.corpora import doc_from_document, read_corpus


def columns(text):
    return "\n".join(line if line.startswith("#") else "\t".join(line.split()) for line in text.splitlines()) + "\n"


CONLL = columns("""#begin document (d); part 000
d 0 0 Anna NE * Anna - - - (PER* (0
d 0 1 Berg NE * Berg - - - *) 0)
d 0 2 kam VVFIN * kommen - - - * -
d 0 3 . $. * - - - - * -

d 0 0 Sie PPER * sie - - - * (0)
#end document""")
SEMEVAL = columns("""#begin document d
1 Anna Anna _ NE _ _ _ 3 _ SUBJ _ (PER _ _ _ (0
2 Berg Berg _ NE _ _ _ 1 _ APP _ PER) _ _ _ 0)
3 kam _ kommen _ VVFIN _ _ 0 _ ROOT _ _ _ _ _ _
4 . . _ $. _ _ _ 0 _ -PUNCT- _ _ _ _ _ _

1 Sie sie _ PPER _ _ _ 0 _ ROOT _ _ _ _ _ (0)
#end document d""")
CONLLU = columns("""# newdoc id = d
# global.Entity = eid-etype-head-other
1 Anna Anna PROPN NE _ 3 nsubj _ Entity=(e1-person-1
2 Berg Berg PROPN NE _ 1 flat _ Entity=e1)
3 kam kommen VERB VVFIN _ 0 root _ SpaceAfter=No
4 . . PUNCT $. _ 3 punct _ _

1 Sie sie PRON PPER _ 0 root _ Entity=(e1-person-1)
""")
JSONL = '{"id": "d", "text": "Anna Berg kam. Sie", "chains": [[{"start": 0, "end": 9}, {"heads": [[15, 18]]}]]}\n'
SAMPLES = {"conll": CONLL, "semeval": SEMEVAL, "conllu": CONLLU, "jsonl": JSONL}
SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n" + text.replace("\n\n", "\n \n\n") + "\n\n",
    "trailing space": lambda text: text.replace("\n", " \n").rstrip(),
}


def read(tmp_path, text, name="corpus.txt"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return list(read_corpus(tmp_path / name))


def texts(document):
    return [[document.text[slice(*mention.extent)] for mention in chain] for chain in document.chains]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_known_by_its_content(tmp_path, format, saved):
    [document] = read(tmp_path, SAVED[saved](SAMPLES[format]))
    assert (document.id, document.text, texts(document)) == ("d", "Anna Berg kam. Sie", [["Anna Berg", "Sie"]])


@pytest.mark.parametrize("sample", [CONLL, CONLL.replace("\t", "   "), SEMEVAL])
def test_columns_give_tags_names_and_sentences(tmp_path, sample):
    doc = doc_from_document(Vocab(), read(tmp_path, sample)[0])
    assert (doc[2].lemma_, doc[2].tag_) == ("kommen", "VVFIN")
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("Anna Berg", "PER")]
    assert [sentence.text for sentence in doc.sents] == ["Anna Berg kam.", "Sie"]


def test_parts_get_their_own_ids(tmp_path):
    assert [each.id for each in read(tmp_path, CONLL + CONLL.replace("part 000", "part 001"))] == ["d", "d_part001"]


def test_conllu_keeps_fused_words_and_drops_empty_nodes(tmp_path):
    sample = columns("""1 Komm _ _ _ _ 0 root _ _
        1.1 du _ _ _ _ _ _ 1:nsubj Entity=(e3--1)
        2-3 zum _ _ _ _ _ _ _ _
        2 zu _ _ _ _ 4 case _ _
        3 dem _ _ _ _ 4 det _ Entity=(e1--2
        4 Haus _ _ _ _ 1 obl _ Entity=(e2[1/2]--1)e1)
        5 her _ _ _ _ 1 dep _ _
        6 dort _ _ _ _ 4 dep _ Entity=(e2[2/2]--1)""")
    [document] = read(tmp_path, sample, "c.conllu")
    assert document.text == "Komm zum Haus her dort"
    assert texts(document) == [["zum Haus"], ["Haus her dort"]]
    assert [chain[0].heads for chain in document.chains] == [((9, 13),)] * 2
    assert [word.head for word in document.words] == [0, 2, 0, 0, 2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.jsonl", JSONL + "{", "line 2: expected one JSON object"),
        ("c.jsonl", JSONL.replace("18", "19"), "line 1: 15 to 19 is no stretch"),
        ("c.jsonl", JSONL.replace("[[15, 18]]", "[15, 18]"), "line 1: expected a start and an end"),
        ("c.jsonl", JSONL.replace('"heads"', '"head"'), "line 1: a mention needs"),
        ("c.jsonl", '{"id": "d", "chains": []}', "line 1: document d needs"),
        ("c.jsonl", '{"format_version": 2}', "line 1: this document is in format 2"),
        ("c.conll", CONLL.replace("Berg", "Bär").encode("latin-1"), "line 3: this is not UTF-8"),
        ("c.conll", CONLL.replace("kommen\t", ""), "line 4: expected 12 columns"),
        ("c.conll", CONLL.replace("(0)", "(x)"), "line 7: expected brackets"),
        ("c.conll", CONLL.removesuffix("#end document\n"), "line 1: this document has no '#end document'"),
        ("c.conllu", CONLLU.replace("\tflat", ""), "line 4: expected the ten columns"),
        ("c.conllu", CONLLU.replace("Entity=e1)", "_"), "line 3: this mention of e1 is not closed"),
        ("c.conllu", CONLLU.replace("Entity=e1)", "Entity=e2)"), "line 4: no mention of e2 is open"),
        ("c.conllu", CONLLU.replace("0\troot\t_\tEntity", "5\troot\t_\tEntity"), "line 8: the sentence"),
        ("c.conllu", CONLLU.replace("\n\n", "\n"), "line 7: expected word 5"),
        ("c.txt", "Anna kam.", "line 1: this looks like none of the formats"),
    ],
)
def test_an_error_names_file_and_line(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=re.escape(f"{name}, {message}")):
        read(tmp_path, content, name)


@pytest.mark.parametrize("name", ["c.spacy", "c.jsonl.xz", "c.tar.xz"])
def test_a_damaged_binary_file_is_named(tmp_path, name):
    with pytest.raises(ValueError, match=name):
        read(tmp_path, "damaged", name)


def test_an_unpaired_bracket_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match=r"line 7: \(0 is never closed"):
        [document] = read(tmp_path, CONLL.replace("(0)", "(0"))
    assert texts(document) == [["Anna Berg"]]


def test_folders_and_archives_pass_over_other_files(tmp_path):
    folder = tmp_path / "corpus"
    (folder / "sub").mkdir(parents=True)
    for name, text in {"a.key": CONLL, "sub/b.jsonl": JSONL, "README": "A corpus.", "._a.conll": "\0"}.items():
        (folder / name).write_text(text)
    with tarfile.open(tmp_path / "c.tar.gz", "w:gz") as archive:
        archive.add(folder, "corpus")
    assert len(list(read_corpus(folder))) == 2
    assert list(read_corpus(tmp_path / "c.tar.gz")) == list(read_corpus(folder))


@pytest.fixture
def mmax(tmp_path):
    words = "".join(
        f'<word id="w{i}">{word}</word>' for i, word in enumerate(["Jörg", "&amp;", "Co", "kam", ".", "Er"])
    )
    files = {
        "d.mmax": "<mmax_project><words>d_words.xml</words></mmax_project>",
        "Basedata/d_words.xml": f'<?xml version="1.0" encoding="ISO-8859-1"?><words>{words}</words>',
        "Markables/d_coref_level.xml": """<markables><markable span="w5" coref_class="set_1"/>
            <markable span="w0..w1,w2" coref_class="set_1"/>
            <markable span="w2" coref_class="empty"/><markable span="w3" coref_class="empty"/></markables>""",
        "Markables/d_sentence_level.xml": '<markables><markable span="w0..w4"/><markable span="w5"/></markables>',
        "Markables/d_2_coref_level.xml": '<markables><markable span="w9" coref_class="set_1"/></markables>',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="latin-1")
    return tmp_path


@pytest.mark.parametrize("entry", [".", "d.mmax", "Basedata/d_words.xml"])
def test_mmax(mmax, entry):
    [document] = read_corpus(mmax / entry)
    assert texts(document) == [["Jörg & Co", "Er"], ["Co"], ["kam"]]
    assert document.sentences == [(0, 14), (15, 17)]


@pytest.mark.parametrize(("old", "new"), [("w0..w1", "w0..w8"), ('"w0..w1', "w0")])
def test_broken_mmax_names_file_and_line(mmax, old, new):
    level = mmax / "Markables/d_coref_level.xml"
    level.write_text(level.read_text().replace(old, new))
    with pytest.raises(ValueError, match=r"d_coref_level\.xml, line 2"):
        list(read_corpus(mmax))


def test_the_potsdam_files_have_the_chains_of_their_json_lines(shared):
    def chains(document):
        return {frozenset("".join(text.split()) for text in chain) for chain in texts(document) if len(chain) > 1}

    expected = {document.id: chains(document) for document in read_corpus(shared / "data/eval/pcc-dev.jsonl")}
    documents = list(read_corpus(shared / "data/formats/pcc-conll"))
    assert len(documents) == 10
    assert all(chains(document) == expected[document.id] for document in documents)


def test_parcorfull(shared):
    documents = list(read_corpus(shared / "data/formats/parcor-mmax"))
    levels = sorted((shared / "data/formats/parcor-mmax/Markables").glob("*coref*"))
    assert [sum(map(len, each.chains)) for each in documents] == [
        each.read_text().count("<markable ") for each in levels
    ]


def test_gerdracor(shared):
    with pytest.warns(UserWarning) as caught:
        sizes = [len(document.tokens) for document in read_corpus(shared / "data/gerdracor")]
    assert (len(sizes), sum(sizes)) == (84, 542_421)
    assert len({str(warning.message).partition(", line")[0] for warning in caught}) == 8
