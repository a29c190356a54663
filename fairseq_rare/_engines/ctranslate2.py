"""A folder converted for CTranslate2, as an engine. It needs neither torch nor transformers."""

from __future__ import annotations

import logging
import math
from pathlib import Path
from typing import Any

import ctranslate2

from .._errors import RareError
from .cores import core_count
from .families import EOS, Prompt, marian_prompt, multilingual_prompt, t5_prompt
from .folder_tokenizer import FolderTokenizer
from .model_files import fingerprint_of, read_settings, reading
from .subword_engine import SearchResult, SubwordEngine, Tokens

# The converter keeps neither the prompts nor the number of positions.
_T5_TASKS = {
    f"translation_en_to_{code}": {"prefix": f"translate English to {language}: "}
    for code, language in [("de", "German"), ("fr", "French"), ("ro", "Romanian")]
}
_LIMIT, _MULTILINGUAL_LIMIT = 512, 1024


class CTranslate2Engine(SubwordEngine):
    def __init__(
        self, name: str, folder: Path, source_lang: str, target_lang: str, beam: int, cpu: bool
    ) -> None:
        config = read_settings(folder / "config.json")
        tokenizer = FolderTokenizer(name, folder)
        if not config:
            raise RareError(f"{name}: has no config.json; convert the model again")
        prompt = _prompt(name, config, tokenizer, source_lang, target_lang)
        limit = _MULTILINGUAL_LIMIT if prompt.target_tag else _LIMIT
        limit = min(limit, tokenizer.settings.get("model_max_length") or limit)
        super().__init__(tokenizer, prompt, beam, limit)

        self._adds_eos = bool(config.get("add_source_eos"))
        self._prefix = [prompt.target_tag] if prompt.target_tag else []
        # The converter gives mBART no start token, and mBART-50 none if it takes it for mBART.
        self._prefix_starts_decoder = config.get("decoder_start_token", EOS) is None
        if self._prefix_starts_decoder and not prompt.tag_starts_decoder:
            self._prefix.insert(0, EOS)

        log_level = ctranslate2.get_log_level()
        ctranslate2.set_log_level(max(log_level, logging.ERROR))
        try:
            with reading(name):
                device = "cuda" if not cpu and ctranslate2.get_cuda_device_count() else "cpu"
                # Batches side by side use the cores better than threads inside one batch do.
                threads = math.isqrt(core_count())
                self.workers = core_count() // threads if device == "cpu" else 1
                self._translator = ctranslate2.Translator(
                    str(folder), device=device, inter_threads=self.workers, intra_threads=threads
                )
        finally:
            ctranslate2.set_log_level(log_level)
        self.fingerprint = fingerprint_of(folder.glob("*.*"), source_lang, target_lang, beam)

    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        results = self._translator.translate_batch(
            self._inputs(sources),
            [self._prefix] * len(sources) if self._prefix else None,
            beam_size=beam,
            num_hypotheses=beam,
            max_input_length=0,
            max_decoding_length=max_length,
            return_scores=True,
            return_end_token=True,
        )
        return [
            [
                self._result(tokens, score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for result in results
        ]

    def _result(self, tokens: Tokens, mean: float) -> SearchResult:
        length = max(1, len(tokens) - self._prefix_starts_decoder)
        return SearchResult(tokens, mean * length, length)

    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        results = self._translator.score_batch(
            self._inputs(sources), [self._prefix + target for target in targets], max_input_length=0
        )
        return [
            sum(result.log_probs[-len(target) - 1 :])
            for result, target in zip(results, targets, strict=True)
        ]

    def _inputs(self, sources: list[Tokens]) -> list[Tokens]:
        if not self._adds_eos:
            return sources
        return [source[:-1] if source[-1] == EOS else source for source in sources]


def _prompt(
    name: str,
    config: dict[str, Any],
    tokenizer: FolderTokenizer,
    source_lang: str,
    target_lang: str,
) -> Prompt:
    vocabulary, settings = tokenizer.source_vocabulary, tokenizer.settings
    if tokenizer.is_marian:
        return marian_prompt(name, source_lang, target_lang, vocabulary, settings)
    tasks = config.get("task_specific_params")
    if tasks or tokenizer.is_original_t5 or config.get("loader") == "T5Loader":
        tasks = tasks or (_T5_TASKS if tokenizer.is_original_t5 else {})
        return t5_prompt(name, source_lang, target_lang, tasks)
    return multilingual_prompt(name, source_lang, target_lang, vocabulary, settings)
