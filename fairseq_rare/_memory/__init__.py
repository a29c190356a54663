"""A translation memory: its matches, and the lexicon that is aligned from it."""
