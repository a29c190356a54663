"""Files that translators have, to segments and back."""
