"""Translate raw text from Python: translate.py MODEL_FOLDER DIR GLOSSARY < text"""

import sys

import fairseq_rare

model_folder, data, glossary = sys.argv[1:]
translator = fairseq_rare.from_pretrained(model_folder, "checkpoint_best.pt", data, beam=5)
for translation in translator.translate_with_records(sys.stdin, glossary=glossary):
    for entry in translation.record["rare"]:
        print(f"{entry['word']} as {entry['substitute']}: {entry['restoration']}", file=sys.stderr)
    print(translation.text)
