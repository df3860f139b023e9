"""The commands of spacy-coref-de. Each imports what it needs when it runs, so that --help is quick."""
