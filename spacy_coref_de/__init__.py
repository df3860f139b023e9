"""German coreference resolution for spaCy."""
