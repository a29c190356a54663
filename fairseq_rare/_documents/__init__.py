"""Files that translators have, to segments and back.

A file is never written anew from its parsed form. Translations are spliced into its own text, so
all the rest stays as it was. `formats.py` lists the formats, and `document.py` says what each
has to provide.
"""
