"""What HTML says about its elements and attributes, for pages and for tags in a line alike."""

BLOCK_ELEMENTS = frozenset(
    "address article aside blockquote body br caption dd div dl dt figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 head header hr html li main nav ol option p section table tbody td tfoot th "
    "thead title tr ul".split()
)
"""In a line of text, these tags stand between sentences."""

CODE_ELEMENTS = "code kbd pre samp script style tt var".split()
"""What these elements hold is not prose."""

KNOWN_ELEMENTS = BLOCK_ELEMENTS.union(
    CODE_ELEMENTS,
    "abbr acronym area audio base bdi bdo big button canvas center cite col colgroup data datalist "
    "del details dfn dialog embed fieldset font form frame hgroup iframe img input ins label "
    "legend link map mark math menu meta meter nobr noscript object optgroup output param picture "
    "progress ruby select slot small source span strike strong sub summary sup svg template "
    "textarea time track video wbr".split(),
    "eos mask pad sep unk".split(),
)
"""These are tags even where nothing closes them: HTML's elements, and the symbols of models."""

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
