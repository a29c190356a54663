"""Glossaries: their files, finding their terms, and writing a term in the form that is needed."""
