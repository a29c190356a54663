"""Decide what a rare word is, and what stands in for it."""
