"""The learned scorer behind `fast` and `trf`: a network that scores pairs of markables, then entities."""
