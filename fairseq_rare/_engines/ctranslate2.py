"""A folder converted for CTranslate2, as an engine. It needs neither torch nor transformers."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ctranslate2

from .._errors import RareError
from .argos import argos_prompt
from .cores import core_count
from .families import (
    EOS,
    Prompt,
    has_madlad_tags,
    marian_prompt,
    multilingual_prompt,
    multilingual_tags,
    t5_prompt,
)
from .folder_tokenizer import FolderTokenizer
from .model_files import SharedWeights, fingerprint_of, first_line, read_settings, reading
from .subword_engine import CPU_SCORE_BATCH_TOKENS, SearchResult, SubwordEngine
from .subwords import Tokens

logger = logging.getLogger(__name__)

_T5_TASKS = {
    "translation_en_to_de": {"prefix": "translate English to German: "},
    "translation_en_to_fr": {"prefix": "translate English to French: "},
    "translation_en_to_ro": {"prefix": "translate English to Romanian: "},
}
"""These are T5's prompts, which the converter does not keep."""
_POSITIONS = 512
"""The converter does not say how many tokens a model takes, and T5 and Marian take this many."""
_MULTILINGUAL_POSITIONS = 1024
"""M2M-100, NLLB and both mBARTs take this many."""


class CTranslate2Engine(SubwordEngine):
    def __init__(
        self,
        name: str,
        folder: Path,
        source_lang: str,
        target_lang: str,
        beam: int,
        cpu: bool,
        weights: SharedWeights,
    ) -> None:
        """`name` is what errors call the model, and `cpu` keeps it off a GPU."""
        config = read_settings(folder / "config.json")
        tokenizer = FolderTokenizer(name, folder, source_lang, target_lang)
        prompt = _prompt(name, config, tokenizer, source_lang, target_lang)
        limit = _MULTILINGUAL_POSITIONS if prompt.target_tag else _POSITIONS
        limit = min(limit, tokenizer.settings.get("model_max_length") or limit)
        super().__init__(tokenizer, prompt, beam, limit)

        self._folder_tokenizer = tokenizer
        self._adds_eos = bool(config.get("add_source_eos"))
        # The converter gives mBART no start token, and mBART-50 none if it takes it for mBART.
        self._prefix_starts_decoder = config.get("decoder_start_token", EOS) is None
        self._prefix: Tokens = []
        if self._prefix_starts_decoder and not prompt.tag_starts_decoder:
            self._prefix.append(EOS)
        if prompt.target_tag:
            self._prefix.append(prompt.target_tag)

        with _quiet(), reading(name):
            self._translator = weights.network_of(folder, lambda: self._load(folder, cpu))
        self.workers = self._translator.num_translators
        if self._translator.device == "cpu":
            self.score_batch_tokens = CPU_SCORE_BATCH_TOKENS
        files = {*folder.glob("*.*"), *tokenizer.files}
        self.fingerprint = fingerprint_of(files, source_lang, target_lang, beam)

    @staticmethod
    def check_languages(name: str, folder: Path, source_lang: str, target_lang: str) -> None:
        """Refuse a model that cannot translate between the languages. This needs no weights."""
        tokenizer = FolderTokenizer(name, folder, source_lang, target_lang)
        _prompt(name, read_settings(folder / "config.json"), tokenizer, source_lang, target_lang)

    def _load(self, folder: Path, cpu: bool) -> Any:
        if cpu or not self._load_on_gpu(folder):
            self._load_on_cpu(folder)
        return self._translator

    def _load_on_gpu(self, folder: Path) -> bool:
        """Return whether there is a GPU on which the model works."""
        if ctranslate2.get_cuda_device_count() == 0:
            return False
        try:
            self._translator = ctranslate2.Translator(str(folder), device="cuda")
            # A driver is enough to load a model. Only a search shows that cuBLAS is missing.
            self._search([self._encode("a")], beam=1, max_length=len(self._prefix) + 1)
        except (RuntimeError, ValueError) as error:
            logger.warning(
                "warning: the GPU cannot be used (%s), so the CPU is; --cpu skips this try",
                first_line(error),
            )
            return False
        return True

    def _load_on_cpu(self, folder: Path) -> None:
        # Batches side by side use the cores better than threads inside one batch do.
        threads = math.isqrt(core_count())
        workers = core_count() // threads
        self._translator = ctranslate2.Translator(
            str(folder), device="cpu", inter_threads=workers, intra_threads=threads
        )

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
        beams = []
        for result in results:
            beams.append(list(map(self._search_result, result.hypotheses, result.scores)))
        return beams

    def _search_result(self, tokens: Tokens, mean: float) -> SearchResult:
        steps = len(tokens)
        if self._prefix_starts_decoder:
            steps -= 1
        steps = max(1, steps)
        return SearchResult(self._folder_tokenizer.from_stored(tokens), mean * steps, steps)

    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        outputs = [self._prefix + self._folder_tokenizer.to_stored(target) for target in targets]
        results = self._translator.score_batch(self._inputs(sources), outputs, max_input_length=0)
        sums = []
        for result, target in zip(results, targets, strict=True):
            # The scores of the prefix come first, and that of </s> comes last.
            sums.append(sum(result.log_probs[-len(target) - 1 :]))
        return sums

    def _is_control(self, token: str) -> bool:
        return token == self.prompt.target_tag or super()._is_control(token)

    def _inputs(self, sources: list[Tokens]) -> list[Tokens]:
        """Take our `</s>` off the sources, if the library would add a second one."""
        if self._adds_eos and self.prompt.after[-1:] == (EOS,):
            return [source[:-1] for source in sources]
        return sources


def _prompt(
    name: str,
    config: dict[str, Any],
    tokenizer: FolderTokenizer,
    source_lang: str,
    target_lang: str,
) -> Prompt:
    """Tell the model's family from what the converter kept of it, and build its prompt."""
    if tokenizer.argos_package is not None:
        # The older packages have no config.json, and keep its settings in model.bin.
        return argos_prompt(name, tokenizer.argos_package, source_lang, target_lang)
    if not config:
        raise RareError(f"{name}: has no config.json; convert the model again")

    vocabulary = tokenizer.source_vocabulary
    if tokenizer.is_marian:
        return marian_prompt(name, source_lang, target_lang, vocabulary, tokenizer.settings)

    tasks = config.get("task_specific_params") or {}
    if not tasks and tokenizer.is_original_t5:
        tasks = _T5_TASKS
    if tasks or config.get("loader") == "T5Loader" or has_madlad_tags(vocabulary):
        return t5_prompt(name, source_lang, target_lang, vocabulary, tasks)

    adds_eos = bool(config.get("add_source_eos"))
    if adds_eos and not multilingual_tags(vocabulary):
        # This is a model of fairseq's for one pair, and the converter does not keep which.
        return Prompt()
    return multilingual_prompt(
        name, source_lang, target_lang, vocabulary, tokenizer.settings, ends_with_eos=adds_eos
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide CTranslate2's warnings. The level is global, so it is put back afterwards."""
    level = ctranslate2.get_log_level()
    ctranslate2.set_log_level(max(level, logging.ERROR))
    try:
        yield
    finally:
        ctranslate2.set_log_level(level)
