- id: fairseq-rare-check
  name: check translations
  description: Find broken placeholders, tags, numbers and terms in PO and XLIFF files.
  entry: fairseq-rare check
  language: python
  files: (?i)\.(po|xlf|xliff|sdlxliff|mxliff)$
  # One process reads each glossary and memory only once.
  require_serial: true
