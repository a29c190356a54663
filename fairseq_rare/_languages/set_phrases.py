"""Phrases that go wrong when they are translated word by word."""

NAME_AFTER_TITLE = r"(?<=\b(?:Mrs?|Ms|Dr|Prof)\.? )\p{Lu}\p{Ll}+"
"""This pattern matches a surname after an English title. *Mr. Brown* is no colour."""

PERCENT_PREFIXES = {"百分之": "zh"}
"""These make a percentage of the number that follows. Each is given with its language."""
