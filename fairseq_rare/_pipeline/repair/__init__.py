"""Rewriting for a model that has no prepared folder: translate, check, repair what failed."""
