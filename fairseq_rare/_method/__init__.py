"""Lexicon, substitutes, replacement and restoration: values in, values out."""
