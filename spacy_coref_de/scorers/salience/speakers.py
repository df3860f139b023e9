"""First- and second-person pronouns (Tuggener 2016, appendix A.1)."""

from collections import deque
from collections.abc import Iterator

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.german.speech_verbs import SPEECH_VERBS
from spacy_coref_de.resolution.markable import PERSONAL, SUBJECT, Markable
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, SPEAKER
from spacy_coref_de.scorers.salience.access import REACH, WINDOWS
from spacy_coref_de.scorers.salience.nominals import Match


class Voices:
    """Takes a passage's third-person markables first, then its first- and second-person pronouns."""

    def __init__(self) -> None:
        self._pronouns: deque[Markable] = deque(maxlen=REACH)
        self._reporters: dict[int, Markable] = {}  # By sentence: the last subject of a verb of speech.
        self._with_colon: set[int] = set()

    def prepare(self, passage: Passage) -> None:
        sentences = zip(passage.syntax.texts, passage.syntax.sentences, strict=True)
        self._with_colon = {passage.origin.sentence + sentence for text, sentence in sentences if text == ":"}

    def add_pronoun(self, pronoun: Markable) -> None:
        self._pronouns.appendleft(pronoun)

    def add_third_person(self, markable: Markable) -> None:
        if markable.role == SUBJECT and markable.verb in SPEECH_VERBS and not markable.passive:
            self._reporters[markable.sentence] = markable

    def matches(self, pronoun: Markable) -> Iterator[Match]:
        """Best first. `objection` says which of them will do."""
        is_speaker, speaker = pronoun.readings == SPEAKER, pronoun.speaker
        if is_speaker and speaker is not None:
            yield Match(speaker, "speaker")
        for other in self._pronouns:
            if pronoun.sentence - other.sentence > WINDOWS[PERSONAL]:
                break
            yield Match(other, "same person")
        if is_speaker:
            for sentence in (pronoun.sentence, pronoun.sentence - 1):
                # Without quotation marks or a colon, ich is nearly always the narrator.
                reporter = self._reporters.get(sentence)
                if reporter and (pronoun.quote or (sentence in self._with_colon and reporter.head < pronoun.head)):
                    yield Match(reporter, "verb of speech")


def objection(pronoun: Markable, antecedent: Markable) -> str:
    """The name of the constraint that keeps the pronoun from its match, or an empty string."""
    if antecedent.readings & pronoun.readings:
        same_voice = bool(pronoun.quote) == bool(antecedent.quote) or antecedent is pronoun.speaker
        return "" if same_voice else "voice"
    if pronoun.readings != SPEAKER or not antecedent.readings & (MASCULINE | FEMININE):
        return "agreement"
    return "binding" if antecedent.clause == pronoun.clause and antecedent is not pronoun.speaker else ""
