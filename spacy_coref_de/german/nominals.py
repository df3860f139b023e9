"""Names and nouns as markables: head, name, descriptors, determiner, animacy and natural gender."""

from spacy_coref_de.german.lexicon import lexicon, look_up_noun, normalize, stem
from spacy_coref_de.german.phrases import NAME_PARTICLES, next_in_name, phrase_extent
from spacy_coref_de.german.pronouns import DETERMINERS, FUSED_PREPOSITIONS
from spacy_coref_de.german.syntax import NOUN_TAGS, VERB_TAGS, Syntax
from spacy_coref_de.resolution.markable import NAME, NOUN, Markable
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE

_LONGEST_NAME = 8
_GENDERLESS_TITLES = frozenset(("dr.", "prof.", "doktor", "professor", "familie"))
_ANIMACY_OF_CLASS = {"PER": "person", "ORG": "collective", "LOC": "thing"}
_DETERMINER_TAGS = frozenset(("ART", "PDAT", "PPOSAT", "PIAT", "PWAT", "PRELS", "PDS"))


def make_nominal(syntax: Syntax, root: int, unit: list[int]) -> Markable:
    """The markable of the nouns in `unit`, which depend on `root`."""
    name = _name_tokens(syntax, unit)
    head = name[-1] if name else root
    markable = Markable(NAME if name else NOUN, *phrase_extent(syntax, root, unit), (head,), root)
    markable.doubtful = syntax.tags[root] not in NOUN_TAGS
    markable.entity_class = syntax.entity_classes[head]
    nouns = sorted((token for token in unit if token not in name), key=root.__ne__)
    markable.descriptors = tuple(syntax.lemmas[token].lower() for token in nouns)
    if name:
        _read_name(markable, syntax, name, nouns)
    else:
        _, markable.animacy, markable.name_gender = look_up_noun(syntax.words[root])
    _read_attributes(markable, syntax, unit)
    return markable


def share_names(markables: list[Markable]) -> None:
    """Let a lone name profit from a fuller one: after Renate Czerny, Czerny is a woman, however it was tagged."""
    genders: dict[str, int] = {}
    for markable in markables:
        if markable.animacy != "person" or not markable.names:
            continue
        if markable.first_name or markable.descriptors or markable.names[0] not in lexicon().nouns:
            for word in {markable.names[0], markable.names[-1]}:
                genders[word] = genders.get(word, 0) | markable.name_gender
    for markable in markables if genders else ():
        if markable.definiteness != "bare" or len(markable.names) + len(markable.descriptors) != 1:
            continue
        word = markable.names[0] if markable.names else _name_key(markable.word, is_genitive=False)
        if word in genders:
            markable.kind, markable.names, markable.descriptors = NAME, (word,), ()
            markable.animacy, markable.name_gender = "person", genders[word] or markable.name_gender


def determiner_of(syntax: Syntax, root: int) -> str:
    """The noun's determiner in lower case, also where it is fused with a preposition."""
    for child in syntax.children[root]:
        if child < root and syntax.tags[child] in _DETERMINER_TAGS and syntax.deps[child] == "nk":
            return syntax.words[child]
    return FUSED_PREPOSITIONS.get(syntax.words[syntax.heads[root]], ("", ""))[1]


def _name_tokens(syntax: Syntax, unit: list[int]) -> list[int]:
    """The first name in the unit, with the words that entity recognition adds to it (Deutsche Bahn)."""
    continues = syntax.continues_entity
    for token in unit:
        entity_class = syntax.entity_classes[token]
        if syntax.tags[token] not in ("NE", "FM", "NNE"):
            if not entity_class:
                continue
            is_common = bool(look_up_noun(syntax.words[token]).readings)
            if entity_class == "PER" and is_common and token + 1 in unit:
                continue  # A title.
            if is_common and entity_class != "PER" and (entity_class == "MISC" or not continues[token]):
                continue
        first = last = token
        while token - first < _LONGEST_NAME and first - 1 not in unit and _continues_name(syntax, first):
            first -= 1
        if entity_class != "PER" and syntax.tags[token] == "NE" and syntax.deps[token] == "ag":
            first = token  # A name inside another: Universität der Stadt Bonn.
        for other in unit[unit.index(token) + 1 :]:
            if other in (next_in_name(syntax, last), last + 1) and (continues[other] or syntax.tags[other] != "NN"):
                last = other
        words = [word for word in range(first, last) if syntax.tags[word] not in ("ART", "$(", "_SP")]
        return [*(word for word in words if syntax.words[word] not in NAME_PARTICLES), last]
    return []


def _continues_name(syntax: Syntax, token: int) -> bool:
    """Entity recognition sometimes runs on over a verb or the end of a sentence."""
    tag = syntax.tags[token - 1]
    return syntax.continues_entity[token] and tag not in VERB_TAGS and tag not in ("$.", "$,", "_SP", "PPER")


def _name_key(word: str, *, is_genitive: bool) -> str:
    """The same for Merkel and Merkels, and for Hans and Hans’, but not for Andrea and Andreas."""
    word = normalize(word)
    plain = word.removesuffix("'s").removesuffix("’s").rstrip("'’") or word
    first_names = lexicon().first_names
    if plain in first_names and not (is_genitive and plain == word and plain[:-1] in first_names):
        return plain
    return plain.removesuffix("s") or plain


def _read_name(markable: Markable, syntax: Syntax, name: list[int], nouns: list[int]) -> None:
    first_names = lexicon().first_names
    words = [normalize(syntax.words[token]) for token in name]
    words[-1] = _name_key(words[-1], is_genitive=syntax.deps[markable.root] == "ag")
    markable.names = tuple(
        stem(word) if syntax.tags[token] == "ADJA" else word for token, word in zip(name, words, strict=True)
    )
    titles = [look_up_noun(syntax.words[token]) for token in nouns if syntax.words[token] not in _GENDERLESS_TITLES]
    title = next((title for title in titles if title.animacy), None)
    first = words[0] if words[0] in first_names else normalize(syntax.words[name[0]]).partition("-")[0]
    if title and title.animacy != "person" and markable.entity_class != "PER":
        markable.animacy = title.animacy
    elif title and title.animacy == "person":
        markable.animacy = "person"
        markable.name_gender = title.natural_gender or title.readings & (MASCULINE | FEMININE)
    elif first in first_names and first not in lexicon().places and markable.entity_class != "ORG":
        markable.animacy = "person"
    else:
        markable.animacy = _ANIMACY_OF_CLASS.get(markable.entity_class, "")
    if markable.animacy == "person":
        if len(words) > 1:
            markable.first_name = words[0]
        markable.name_gender = markable.name_gender or first_names.get(first, 0)


def _read_attributes(markable: Markable, syntax: Syntax, unit: list[int]) -> None:
    tags, root = syntax.tags, markable.root
    determiner = determiner_of(syntax, root)
    definiteness = DETERMINERS[determiner][0] if determiner in DETERMINERS else "quantified" if determiner else "bare"
    modifiers = []
    for token in range(markable.start, markable.end):
        tag = tags[token]
        if tag in ("ADJA", "CARD") or (tag in NOUN_TAGS and token not in unit):
            modifiers.append(syntax.lemmas[token].lower())
        if definiteness == "bare" and token < root and syntax.heads[token] == root:
            definiteness = "possessed" if syntax.deps[token] == "ag" else "numbered" if tag == "CARD" else "bare"
    markable.definiteness = definiteness
    markable.modifiers = tuple(modifiers)
