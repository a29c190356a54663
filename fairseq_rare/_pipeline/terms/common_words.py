"""Common source words that may be the substitute for a term, and what one model makes of them.

The model writes the article, the adjectives and the ending for the substitute's translation. If
that has the term's gender and part of speech, they are right for the term too.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..._cache import cache_folder
from ..._engines.engine import Engine, Hypothesis
from ..._errors import RareError
from ..._files.atomic import write_lines
from ..._languages.codes import language_of
from ..._languages.morphology import PartOfSpeech, morphology_of

# English words that inflect regularly, have one main sense, and fit into most sentences.
_WORDS: dict[PartOfSpeech, list[str]] = {
    "noun": (
        "project list contract product method text document version server system function plan "
        "concept region program structure sector model machine garden problem"
    ).split(),
    "verb": "delete install analyse protect import control organise test".split(),
    "adjective": "modern digital local technical important central".split(),
}
_FRAMES: dict[PartOfSpeech, list[str]] = {
    "noun": ["{word}", "Here is the name of the {word}.", "We need two new {word}s."],
    "verb": ["{word}", "You can {word} the house.", "They have {stem}ed it."],
    "adjective": ["{word}", "This is a {word} solution."],
}


@dataclass(frozen=True)
class CommonWord:
    source: str
    translation: str
    """The dictionary form of what the model writes for it."""

    def with_ending(self, ending: str) -> str:
        """The source word with -s, -ed, -ing or nothing."""
        if ending in ("", "s"):
            return self.source + ending
        return _stem(self.source) + ending


class CommonWords:
    """Each part of speech is tried once for a model, when it is first needed."""

    def __init__(self, engine: Engine, source_lang: str, target_lang: str) -> None:
        self._engine = engine
        self._is_english = language_of(source_lang) == "en"
        self._morphology = morphology_of(target_lang)
        self._found: dict[PartOfSpeech, list[CommonWord]] = {}

    def of(self, part: PartOfSpeech) -> list[CommonWord]:
        """Those that the model always translates by the same word of this part of speech."""
        if not self._is_english or part not in _WORDS:
            return []
        if part not in self._found:
            path = self._cache_file(part)
            translations = _read(path, len(_WORDS[part])) if path else None
            if translations is None:
                translations = self._try(part)
                with suppress(OSError, RareError):  # the cache only saves time
                    if path:
                        path.parent.mkdir(parents=True, exist_ok=True)
                        write_lines(path, [json.dumps(translations)])
            pairs = zip(_WORDS[part], translations, strict=True)
            self._found[part] = [CommonWord(*pair) for pair in pairs if pair[1]]
        return self._found[part]

    def _try(self, part: PartOfSpeech) -> list[str]:
        """Each word's translation, or an empty string where the model has no steady one."""
        rows = [
            [frame.format(word=word, stem=_stem(word)) for frame in _FRAMES[part]]
            for word in _WORDS[part]
        ]
        beams = iter(self._engine.translate_texts([text for row in rows for text in row]))
        return [self._steady(part, row, [next(beams) for _ in row]) for row in rows]

    def _steady(
        self, part: PartOfSpeech, sources: Sequence[str], beams: Sequence[Sequence[Hypothesis]]
    ) -> str:
        outputs = [beam[0].text for beam in beams[1:]]
        if any(map(str.__eq__, sources[1:], outputs)):
            return ""
        for alone in (hypothesis.text.strip(" .") for hypothesis in beams[0]):
            for word in (alone.lower(), alone.capitalize()) if alone.isalpha() else ():
                analysis = self._morphology.analyse(word)
                is_plain = not analysis.plural and not self._morphology.splits(word)
                is_found = all(len(self._morphology.find(word, text)) == 1 for text in outputs)
                if analysis.part_of_speech == part and is_plain and is_found:
                    return word
        return ""

    def _cache_file(self, part: PartOfSpeech) -> Path | None:
        folder = cache_folder("substitutes")
        if self._engine.fingerprint is None or folder is None:
            return None
        key = json.dumps([self._engine.fingerprint, _WORDS[part], _FRAMES[part]])
        name = hashlib.sha256(key.encode()).hexdigest()[:32]
        return folder / f"{name}.json"


def _read(path: Path, count: int) -> list[str] | None:
    try:
        words = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    is_whole = isinstance(words, list) and len(words) == count
    are_words = is_whole and all(isinstance(w, str) and (not w or w.isalpha()) for w in words)
    return words if are_words else None


def _stem(verb: str) -> str:
    return verb + "l" if verb.endswith("ol") else verb.removesuffix("e")
