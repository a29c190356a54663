"""What is learnt from a bitext, as plain values: the text, the lexicon, vectors."""
