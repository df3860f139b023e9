import pytest

from spacy_coref_de import CorefStream


def ids(mentions):
    return {mention.text: mention.entity for mention in mentions}


def test_pieces_share_entities_and_offsets(nlp):
    pieces = ["Anna Berg leitet die Firma.\r\n", "", "  Sie ist mu\u0308de.", "Am Abend fuhr Anna Berg nach Hause."]
    stream = CorefStream(nlp)
    found = [stream.feed(piece) for piece in pieces]
    anna = ids(found[0])["Anna Berg"]
    assert found[1] == []
    assert [mention.text for mention in stream.entities[anna]] == ["Anna Berg", "Sie", "Anna Berg"]
    assert [mention.score is None for mention in stream.entities[anna]] == [True, False, False]
    text = "".join(pieces)
    assert stream.length == len(text)
    assert all(text[mention.start : mention.end] == mention.text for piece in found for mention in piece)
    assert text[slice(*stream.entities[anna][0].heads[0])] == "Berg"


def test_two_parties_swap_ich_and_du(nlp):
    stream = CorefStream(nlp)
    first = ids(stream.feed("Hast du meinen Bruder gesehen? Ich suche ihn.", speaker="Anna"))
    second = ids(stream.feed("Ja, ich habe ihn getroffen. Er hat nach dir gefragt.", speaker="Ben"))
    third = ids(stream.feed("Am Abend schrieb Anna einen Brief an Ben."))
    anna, ben = stream.speakers["Anna"], stream.speakers["Ben"]
    assert anna != ben
    assert first["Ich"] == first["meinen"] == second["dir"] == third["Anna"] == anna
    assert first["du"] == second["ich"] == third["Ben"] == ben
    assert first["meinen Bruder"] == second["ihn"] == second["Er"]
    assert [stream.name(second[word]) for word in ("ich", "Er", "dir")] == ["Ben", "meinen Bruder", "Anna"]


def test_polite_sie_with_user_names(nlp):
    stream = CorefStream(nlp)
    first = ids(stream.feed("Meine Waschmaschine ist kaputt. Können Sie mir helfen?", speaker="user"))
    second = ids(stream.feed("Gern helfe ich Ihnen.", speaker="assistant"))
    assert first["mir"] == second["Ihnen"] == stream.speakers["user"]
    assert first["Sie"] == second["ich"] == stream.speakers["assistant"] != first["Meine Waschmaschine"]


def test_du_may_be_a_third_party(nlp):
    stream = CorefStream(nlp)
    stream.feed("Ich bin da.", speaker="Anna")
    stream.feed("Ich auch.", speaker="Ben")
    called = ids(stream.feed("Carla, kommst du heute?", speaker="Anna"))
    answer = ids(stream.feed("Ich bringe dir das Buch mit.", speaker="Carla", addressee="Ben"))
    assert called["du"] == called["Carla"] == answer["Ich"] == stream.speakers["Carla"]
    assert answer["dir"] == stream.speakers["Ben"]


def test_quoted_ich_and_third_persons_are_not_the_speaker(nlp):
    stream = CorefStream(nlp)
    found = ids(stream.feed("Peter rief mich an und sagte: „Ich komme später.“", speaker="Anna"))
    assert found["mich"] == stream.speakers["Anna"] != found["Ich"]
    assert ids(stream.feed("Heute ist sie müde.", speaker="Anna"))["sie"] != stream.speakers["Anna"]


def test_every_name_is_a_party_of_its_own(nlp):
    names = ["Anna Berg", "Anna", "Frau Berg", "Speaker 1", "Speaker 2", "😀", "sich", ","]
    stream = CorefStream(nlp)
    found = [stream.feed("Ich komme.", speaker=name)[0].entity for name in names]
    assert found == [stream.speakers[name] for name in names]
    assert len(set(found)) == len(names)


@pytest.mark.parametrize("parties", [{"speaker": " "}, {"addressee": "x" * 999}, {"speaker": "A", "addressee": "A"}])
def test_a_refused_piece_leaves_no_trace(nlp, parties):
    stream = CorefStream(nlp)
    with pytest.raises(ValueError, match="speaker"):
        stream.feed("Ich komme.", **parties)
    assert (stream.length, stream.speakers, stream.entities) == (0, {}, {})
