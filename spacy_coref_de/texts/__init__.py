"""From text as it really comes to its chains: cleaning, long texts, streams and corpora."""
