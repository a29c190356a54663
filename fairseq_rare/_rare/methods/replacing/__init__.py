"""Decide what a rare word is, and choose its substitute."""
