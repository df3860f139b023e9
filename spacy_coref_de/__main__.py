"""`python -m spacy_coref_de`."""

from spacy_coref_de.cli import app

if __name__ == "__main__":
    app(prog_name="python -m spacy_coref_de")
