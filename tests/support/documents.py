"""Translating a document with a plain function in the pipeline's place."""

import re

from fairseq_rare._documents import translate_document
from fairseq_rare._pipeline.translation import Translation


def shout(text):
    """Capitals, but for tags, placeholders and entities."""
    kept = r"(<[^<>]*>|\{[^{}]*\}|%(?:\(\w+\))?\w|&\w+;)"
    return "".join(part if i % 2 else part.upper() for i, part in enumerate(re.split(kept, text)))


class Translator:
    """Looks a segment up in `table`, or else shouts it. `review` gives segments' reasons."""

    def __init__(self, table=(), review=()):
        self.table, self.review = dict(table), dict(review)
        self.calls, self.translations = [], []

    def __call__(self, segments):
        self.calls.append(segments)
        self.translations = [
            Translation(self.table.get(s, shout(s)), {"review": self.review.get(s, [])})
            for s in segments
        ]
        return self.translations

    @property
    def segments(self):
        (segments,) = self.calls
        return segments


def translated(path, content, translate=None, source="en", target="de"):
    """Text for text, and bytes for bytes."""
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    output = translate_document(path, source, target, translate or Translator())
    return output if isinstance(content, bytes) else output.decode()
