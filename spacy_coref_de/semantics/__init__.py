"""What verbs select, and a re-ranker that knows when to trust it (Tuggener 2016, chapter 6)."""
