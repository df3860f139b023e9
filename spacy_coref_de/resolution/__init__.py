"""The incremental entity-mention model. It knows neither spaCy nor German."""
