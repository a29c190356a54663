"""Learn what one model makes of the common words that may be the substitute for a term.

The model writes the article, the adjectives and the ending for the substitute's translation. If
that has the term's gender and part of speech, they are right for the term too.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..._cache import cache_folder
from ..._engines.engine import Engine
from ..._errors import RareError
from ..._files.atomic import write_lines
from ..._languages.common_words import CommonWord, common_words
from ..._languages.morphology import PartOfSpeech, morphology_of


class CommonWords:
    """Each part of speech is tried once for a model, when it is first needed."""

    def __init__(self, engine: Engine, source_lang: str, target_lang: str) -> None:
        self._engine = engine
        self._source_lang = source_lang
        self._morphology = morphology_of(target_lang)
        self._translations: dict[PartOfSpeech, dict[CommonWord, str]] = {}

    def of(self, part_of_speech: PartOfSpeech) -> dict[CommonWord, str]:
        """Return the words that the model always translates alike, each with that translation."""
        if part_of_speech not in self._translations:
            words = common_words(self._source_lang, part_of_speech)
            translations = self._cached_or_tried(words) if words else []
            pairs = zip(words, translations, strict=True)
            self._translations[part_of_speech] = {word: text for word, text in pairs if text}
        return self._translations[part_of_speech]

    def _cached_or_tried(self, words: Sequence[CommonWord]) -> list[str]:
        path = self._cache_file(words)
        if path is None:
            return self._try(words)
        translations = _read_cache(path, len(words))
        if translations is None:
            translations = self._try(words)
            with suppress(OSError, RareError):  # The cache only saves time.
                path.parent.mkdir(parents=True, exist_ok=True)
                write_lines(path, [json.dumps(translations)])
        return translations

    def _try(self, words: Sequence[CommonWord]) -> list[str]:
        """Return each word's translation, or an empty string where the model has no steady one."""
        sources = []
        for word in words:
            sources += [word.text, *word.sentences]
        beams = iter(self._engine.translate_texts(sources))
        translations = []
        for word in words:
            alone = [hypothesis.text.strip(" .") for hypothesis in next(beams)]
            in_sentences = [next(beams)[0].text for _ in word.sentences]
            translations.append(self._steady_translation(word, alone, in_sentences))
        return translations

    def _steady_translation(
        self, word: CommonWord, alone: Sequence[str], in_sentences: Sequence[str]
    ) -> str:
        """Return the first translation of the word alone that each of its sentences has too."""
        if not set(word.sentences).isdisjoint(in_sentences):
            return ""  # The model has copied a sentence.
        find = self._morphology.find
        for text in filter(str.isalpha, alone):
            for spelling in (text.lower(), text.capitalize()):
                is_steady = all(len(find(spelling, sentence)) == 1 for sentence in in_sentences)
                if is_steady and self._is_plain(spelling, word.part_of_speech):
                    return spelling
        return ""

    def _is_plain(self, translation: str, part_of_speech: PartOfSpeech) -> bool:
        analysis = self._morphology.analyse(translation)
        if analysis.part_of_speech != part_of_speech or analysis.plural:
            return False
        return not self._morphology.splits(translation)

    def _cache_file(self, words: Sequence[CommonWord]) -> Path | None:
        folder = cache_folder("substitutes")
        if self._engine.fingerprint is None or folder is None:
            return None
        key = json.dumps([self._engine.fingerprint, [word.sentences for word in words]])
        name = hashlib.sha256(key.encode()).hexdigest()[:32]
        return folder / f"{name}.json"


def _read_cache(path: Path, count: int) -> list[str] | None:
    """Return None if the file is missing or damaged."""
    try:
        translations = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    if not isinstance(translations, list) or len(translations) != count:
        return None
    for text in translations:
        if not isinstance(text, str) or (text and not text.isalpha()):
            return None
    return translations
