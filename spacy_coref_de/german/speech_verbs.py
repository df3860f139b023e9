"""Verbs whose subject says something, as lemmas with their separable prefixes."""

SPEECH_VERBS = frozenset(
    """
    ankündigen anmerken antworten argumentieren ausführen ausrufen äußern bedauern behaupten bekennen bekräftigen
    bemerken berichten beschreiben bestätigen beteuern betonen bitten brüllen einräumen einwenden entgegnen ergänzen
    erinnern erklären erläutern erwidern erzählen feststellen flüstern fordern fortfahren fragen gestehen hinzufügen
    jammern klagen kommentieren kritisieren meinen mitteilen murmeln rufen sagen schildern schimpfen schreiben schreien
    schwärmen seufzen sprechen stöhnen unterstreichen verkünden verraten versetzen versichern versprechen warnen
    wiederholen zugeben
    """.split()  # noqa: SIM905
)
