"""The files that researchers bring to `prepare`, and the records of a method's work."""
