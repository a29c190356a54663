"""Metrics, analyses and the report."""
