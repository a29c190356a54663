"""Translating a document with a plain function in the pipeline's place."""

import re

from fairseq_rare._checks.faults import Fault, FaultKind
from fairseq_rare._documents.document import FillOptions, Translations
from fairseq_rare._documents.formats import format_of
from fairseq_rare._documents.languages import Locales
from fairseq_rare._pipeline.translation import Translation


def shout(text):
    """Write capitals, but not in tags, placeholders and entities."""
    kept = r"(<[^<>]*>|\{[^{}]*\}|%(?:\(\w+\))?\w|&\w+;|\$\w+)"
    return "".join(part if i % 2 else part.upper() for i, part in enumerate(re.split(kept, text)))


class Translator:
    """Looks a segment up in `table`, or else shouts it. `review` gives segments' reasons."""

    def __init__(self, table=(), review=()):
        self.table, self.review = dict(table), dict(review)
        self.calls, self.inputs, self.translations = [], [], []

    def __call__(self, inputs):
        self.inputs = inputs
        self.calls.append([each.text for each in inputs])
        self.translations = [self._translate(each.text) for each in inputs]
        return self.translations

    def _translate(self, text):
        reasons = self.review.get(text, [])
        faults = [Fault(FaultKind.FORCED, reason).as_json() for reason in reasons]
        return Translation(self.table.get(text, shout(text)), {"review": reasons, "faults": faults})

    @property
    def segments(self):
        (segments,) = self.calls
        return segments


def translated(path, content, translate=None, source="en", target="de", accept=True, **options):
    """Return text for text, and bytes for bytes. The options are those of `FillOptions`."""
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    document_format, languages = format_of(path), Locales(source, target)
    if document_format.is_catalogue:
        options = FillOptions(accept=accept, **options)
        document = document_format.read_catalogue(path, languages, options)
    else:
        document = document_format.read(path, languages)
    segments = list(dict.fromkeys(document.segments()))
    results = (translate or Translator())(segments)
    translations = Translations(dict(zip(segments, results, strict=True)))
    output = document.write(translations)
    translations.update_records()
    return output if isinstance(content, bytes) else output.decode()
