"""Give a tokenizer the letters and marks that a memory's translations have and it lacks."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from .._engines.engine import Engine

TOKENIZER_FILE = "tokenizer.json"
MIN_COUNT = 2
"""A character that a memory has only once is as likely a slip, and could not be learnt anyway."""


def missing_characters(translations: Iterable[str], engine: Engine) -> list[str]:
    """Return the letters and marks that the translations need and the engine cannot write.

    Symbols and ASCII signs are left out. They belong to placeholders and code, which are safer
    behind a substitute, and they would lose it if the model could read them.
    """
    counts: Counter[str] = Counter()
    for translation in translations:
        counts.update(translation)
    missing = []
    for character, count in sorted(counts.items()):
        is_prose = not character.isascii() and unicodedata.category(character)[0] in "LMP"
        if is_prose and count >= MIN_COUNT and engine.unwritable(character):
            missing.append(character)
    return missing


def add_characters(folder: Path, characters: Sequence[str]) -> bool:
    """Add a piece for each character to a folder's tokenizer, and tell whether that was possible.

    The library's `add_tokens` will not do, since it starts a new word after each added token.
    Only T5's kind of tokenizer is extended: in the others, language tags are numbered from the end
    of the vocabulary, and would move.
    """
    path = folder / TOKENIZER_FILE
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] != "t5" or not path.is_file():
        return False
    tokenizer = json.loads(path.read_bytes())
    if tokenizer["model"].get("type", "Unigram") != "Unigram":
        return False
    pieces = tokenizer["model"]["vocab"]
    if any(token["id"] >= len(pieces) for token in tokenizer["added_tokens"]):
        return False
    lowest_score = min(score for _, score in pieces)
    for character in characters:
        pieces.append([character, lowest_score])
    path.write_text(json.dumps(tokenizer, ensure_ascii=False), encoding="utf-8")
    return True
