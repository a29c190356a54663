"""fairseq's search, as an engine."""
