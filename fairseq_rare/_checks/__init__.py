"""Find what is wrong with a translation. Nothing here calls an engine or edits a text."""
