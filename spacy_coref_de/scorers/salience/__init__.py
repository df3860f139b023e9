"""The thesis as published: hard filters, counted weights, and rules for names, nouns and speakers."""
