"""Translate and check from Python."""
