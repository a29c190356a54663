"""A source file with keys and its translation, which a test fills again and again."""

from fairseq_rare._documents.checking import EntryChecker
from fairseq_rare._documents.document import FillOptions, Translations
from fairseq_rare._documents.formats import format_of
from fairseq_rare._documents.languages import Locales
from fairseq_rare._documents.ledger import Ledger, write_ledger
from fairseq_rare._documents.memories import read_pairs

from .documents import Translator


class KeyedProject:
    def __init__(self, source, output, target="de", source_lang="en"):
        self.source, self.output = source, output
        self.locales = Locales(source_lang, target)
        for path in (source, output):
            path.parent.mkdir(parents=True, exist_ok=True)

    def fill(self, source=None, existing=None, translate=None, stop_after=None, **options):
        """Write the two files where they are given, translate, and return the output's text."""
        for path, content in ((self.source, source), (self.output, existing)):
            if content is not None:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        options = FillOptions(
            existing=self.output if self.output.exists() else None, output=self.output, **options
        )
        self.catalogue = format_of(self.source).read_with_output(self.source, self.locales, options)
        self.translator = translate or Translator()
        segments = list(dict.fromkeys(self.catalogue.segments()))[:stop_after]
        translations = Translations(dict(zip(segments, self.translator(segments), strict=True)))
        content = self.catalogue.write(translations)
        translations.update_records()
        ledger = Ledger(self.source, self.locales, self.catalogue.ledger_entries())
        write_ledger(self.output, ledger)
        self.output.write_bytes(content)
        return content.decode(errors="replace")

    @property
    def reviews(self):
        return [reason for each in self.translator.translations for reason in each.review]

    def edit(self, old, new):
        text = self.output.read_bytes().decode()
        assert old in text
        self.output.write_bytes(text.replace(old, new).encode())

    def memory(self):
        pairs = read_pairs([self.output], self.locales.languages)
        return [(pair.source, pair.translation) for pair in pairs]

    def faults(self):
        """Return the line, the certainty and the message of each fault that `check` finds."""
        file = format_of(self.source).read_translated_pair(self.source, self.output, self.locales)
        checker = EntryChecker(file.entries, self.locales.languages, None, ())
        found = []
        for entry in file.entries:
            found += [(entry.line, fault.certain, fault.message) for fault in checker.check(entry)]
        return found
