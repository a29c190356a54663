"""What HTML says about its elements and attributes, for pages and for tags in a line alike."""

BLOCK_ELEMENTS = frozenset(
    "address article aside blockquote body br caption dd div dl dt figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 head header hr html li main nav ol option p section table tbody td tfoot th "
    "thead title tr ul".split()
)
"""In a line of text, these tags stand between sentences."""

CODE_ELEMENTS = "code kbd pre samp script style tt var".split()
"""What these elements hold is not prose."""

ICON_ELEMENTS = "mat-icon md-icon v-icon".split()
"""An icon font draws the word that these elements hold as a picture, so the word must stay."""

ICON_CLASS = r"(?:material|google)-(?:icons|symbols)\b"
"""This pattern matches the start of a class that makes any element such an icon."""

BOOLEAN_ATTRIBUTES = (
    "allowfullscreen async autofocus autoplay checked contenteditable controls defer disabled "
    "download hidden inert itemscope loop multiple muted novalidate nowrap open playsinline "
    "readonly required reversed selected"
).split()
"""These attributes are written without a value."""
