"""A small project's earlier translations, in which a snippet is a Schnipsel."""

_NOUNS = {"page": "Seite", "file": "Datei", "group": "Gruppe", "task": "Aufgabe", "list": "Liste"}
_FRAMES = {
    "The {} was locked": "Die {} wurde gesperrt",
    "The {} was published": "Die {} wurde veröffentlicht",
    "The {} is empty": "Die {} ist leer",
    "Delete the {}": "Die {} löschen",
    "One {} is missing": "Eine {} fehlt",
    "{}": "{}",
}

PROJECT = [
    (source.format(english), translation.format(german))
    for english, german in _NOUNS.items()
    for source, translation in _FRAMES.items()
    if (english, source) != ("group", "The {} was published")
]
PROJECT += [
    ("The snippet was locked", "Der Schnipsel wurde gesperrt"),
    ("The snippet is empty", "Der Schnipsel ist leer"),
    ("One snippet is missing", "Ein Schnipsel fehlt"),
    ("Delete the snippet", "Den Schnipsel löschen"),
    ("The snippet was published", "Der Schnipsel wurde veröffentlicht"),
    ("snippet", "Schnipsel"),
]
