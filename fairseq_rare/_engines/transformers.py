"""Hugging Face's sequence-to-sequence models, as an engine."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.utils import is_protobuf_available, logging

from .._errors import RareError
from .alphabet import UNK
from .families import Prompt, marian_prompt, multilingual_prompt, t5_prompt
from .language_tags import choose_language
from .model_files import fingerprint_of, holds_any, read_settings, reading
from .subword_engine import SearchResult, SubwordEngine, SubwordTokenizer, Tokens

_T5_LIMIT = 512
"""T5 has no table of positions, but was trained on no more."""
_TAGS_ADDED_BY_MBART_50 = 27
_LOGITS_AT_ONCE = 2**26


class TransformersEngine(SubwordEngine):
    def __init__(
        self, name: str, folder: Path, source_lang: str, target_lang: str, beam: int, cpu: bool
    ) -> None:
        # transformers reads a sentencepiece model with it, and else blames the lack of tiktoken.
        if not holds_any(folder, ["tokenizer.json", "vocab.json"]) and not is_protobuf_available():
            raise ImportError(name="protobuf")
        safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
        with _quiet(), reading(name):
            config = transformers.AutoConfig.from_pretrained(folder, **safely)
            tokenizer = _Tokenizer(transformers.AutoTokenizer.from_pretrained(folder, **safely))
            prompt = _prompt(name, folder, config, tokenizer.library, source_lang, target_lang)
            # transformers would fall back on its defaults, and say nothing.
            read_settings(folder / "generation_config.json")
            model, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, weights_only=True, output_loading_info=True, **safely
            )
        # transformers fills what is missing with random numbers.
        if missing := sorted(report["missing_keys"]):
            raise RareError(f"{name}: its weights lack {missing[0]}; download or copy it again")
        super().__init__(
            tokenizer, prompt, beam, getattr(config, "max_position_embeddings", _T5_LIMIT)
        )
        self._ids = tokenizer
        self._model = model.to("cuda" if not cpu and torch.cuda.is_available() else "cpu").eval()
        self._eos, self._pad = tokenizer.library.eos_token_id, tokenizer.library.pad_token_id
        self._start, self._forced = model.generation_config.decoder_start_token_id, []
        if prompt.tag_starts_decoder:
            self._start = tokenizer.library.convert_tokens_to_ids(prompt.target_tag)
        elif prompt.target_tag:
            self._forced = tokenizer.target_ids([prompt.target_tag])
        self.fingerprint = fingerprint_of(folder.glob("*.*"), source_lang, target_lang, beam)

    @torch.inference_mode()
    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        ids, mask = self._padded([self._ids.source_ids(source) for source in sources])
        totals = _RunningTotals(self._eos, beam)
        with _quiet():
            rows = self._model.generate(
                input_ids=ids,
                attention_mask=mask,
                do_sample=False,
                num_beams=beam,
                num_return_sequences=beam,
                max_new_tokens=max_length,
                decoder_start_token_id=self._start,
                logits_processor=transformers.LogitsProcessorList([totals]),
                return_dict_in_generate=False,
                **({"forced_bos_token_id": self._forced[0]} if self._forced else {}),
            ).tolist()
        beams: list[list[SearchResult]] = [[] for _ in sources]
        for number, row in enumerate(rows):
            source, written = number // beam, row[1:]
            if self._eos in written:
                written = written[: written.index(self._eos) + 1]
            total = totals.total(source, [row[0], *written])
            if math.isfinite(total) or not beams[source]:
                tokens = self._ids.library.convert_ids_to_tokens(written)
                # The embeddings may be padded past the end of the vocabulary.
                beams[source].append(SearchResult(list(filter(None, tokens)), total, len(written)))
        return beams

    @torch.inference_mode()
    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        distinct = {source: row for row, source in enumerate(dict.fromkeys(map(tuple, sources)))}
        ids, mask = self._padded([self._ids.source_ids(list(source)) for source in distinct])
        encoded = self._model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
        rows = [distinct[tuple(source)] for source in sources]
        outputs, counted = self._padded(
            [[self._start, *self._forced, *self._ids.target_ids(t), self._eos] for t in targets]
        )
        counted[:, : 1 + len(self._forced)] = False
        # The logits are what fills the memory: NLLB has 256,000 of them for each token.
        step = max(1, _LOGITS_AT_ONCE // (outputs.size(1) * self._model.config.vocab_size))
        sums: list[float] = []
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            logits = self._model(
                encoder_outputs=(encoded[rows[part]],),
                attention_mask=mask[rows[part]],
                decoder_input_ids=outputs[part, :-1].contiguous(),
                use_cache=False,
            ).logits
            chosen = logits.float().log_softmax(-1).gather(2, outputs[part, 1:, None])[..., 0]
            sums += chosen.masked_fill(~counted[part, 1:], 0).sum(1).tolist()
        return sums

    def _padded(self, rows: list[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """(batch, length): the ids, and whether each is a real token."""
        width, device = max(map(len, rows)), self._model.device
        ids = torch.tensor([row + [self._pad] * (width - len(row)) for row in rows])
        mask = torch.arange(width) < torch.tensor([[len(row)] for row in rows])
        return ids.to(device), mask.to(device)


class _RunningTotals(transformers.LogitsProcessor):
    """Notes the log probability of each prefix that the search tries, and changes nothing.

    `generate` gives scores only along with every step's whole distribution, which is gigabytes.
    """

    def __init__(self, eos: int, beam: int) -> None:
        self._eos, self._beam = eos, beam
        # A key is a source's number in the batch, then the decoder's tokens.
        self._ended: dict[tuple[int, ...], float] = {}
        self._rows: dict[tuple[int, ...], int] = {}
        self._next_totals = torch.empty(0)
        """(row, vocabulary): the total of each way to go on from the latest step's prefixes."""

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        keys = [(row // self._beam, *ids) for row, ids in enumerate(input_ids.tolist())]
        # Greedy search passes logits, and beam search passes log probabilities.
        totals = scores.log_softmax(-1) if self._beam == 1 else scores
        if self._rows:
            parents = [self._rows[key[:-1]] for key in keys]
            totals = totals + self._next_totals[parents, input_ids[:, -1], None]
        self._rows, self._next_totals = {key: row for row, key in enumerate(keys)}, totals
        self._ended.update(zip(keys, totals[:, self._eos].tolist(), strict=True))
        return scores

    def total(self, source: int, ids: list[int]) -> float:
        """Of a hypothesis that ended, or that was cut at the last step."""
        prefix = (source, *ids[:-1])
        if ids[-1] == self._eos:
            return self._ended.get(prefix, -math.inf)
        row = self._rows.get(prefix)
        return -math.inf if row is None else float(self._next_totals[row, ids[-1]])


class _Tokenizer(SubwordTokenizer):
    def __init__(self, library: Any) -> None:
        self.library = library
        # Only Marian has a second sentencepiece model, and sometimes a second vocabulary.
        self._target_vocabulary = getattr(library, "target_encoder", None)
        backend = getattr(library, "backend_tokenizer", None)
        is_bpe = backend is not None and type(backend.model).__name__ == "BPE"
        self._cleans_up = library.clean_up_tokenization_spaces and not is_bpe

    def encode_source(self, text: str) -> Tokens:
        tokens = self.library.tokenize(text, verbose=False)
        ids = self.source_ids(tokens)
        unknown = self.library.unk_token_id
        return [UNK if i == unknown else token for token, i in zip(tokens, ids, strict=True)]

    def encode_target(self, text: str) -> Tokens:
        ids = self.library(text_target=text, add_special_tokens=False, verbose=False).input_ids
        return list(self.library.convert_ids_to_tokens(ids))

    def decode(self, tokens: Tokens) -> str:
        text = self.library.convert_tokens_to_string(tokens) if tokens else ""
        return str(self.library.clean_up_tokenization(text) if self._cleans_up else text)

    def source_ids(self, tokens: Tokens) -> list[int]:
        return list(self.library.convert_tokens_to_ids(tokens))

    def target_ids(self, tokens: Tokens) -> list[int]:
        if self._target_vocabulary:
            return [self._target_vocabulary[token] for token in tokens]
        return self.source_ids(tokens)


def _prompt(
    name: str, folder: Path, config: Any, tokenizer: Any, source_lang: str, target_lang: str
) -> Prompt:
    if config.model_type == "t5":
        tasks = getattr(config, "task_specific_params", None) or {}
        return t5_prompt(name, source_lang, target_lang, tasks)
    settings = read_settings(folder / "tokenizer_config.json")
    # M2M-100's tokenizer keeps its tags apart from its vocabulary.
    vocabulary = [*tokenizer.get_vocab(), *getattr(tokenizer, "lang_token_to_id", ())]
    if config.model_type == "marian":
        return marian_prompt(name, source_lang, target_lang, vocabulary, settings)
    settings["tokenizer_class"] = type(tokenizer).__name__
    prompt = multilingual_prompt(name, source_lang, target_lang, vocabulary, settings)
    if prompt.tag_starts_decoder and config.vocab_size == len(tokenizer) + _TAGS_ADDED_BY_MBART_50:
        raise RareError(
            f"{name}: is an mBART-50 whose tokenizer loads as mBART's; "
            "copy its own tokenizer_config.json into the folder"
        )
    if prompt.tag_starts_decoder and config.decoder_start_token_id is not None:
        # An mBART that is fine-tuned for one language keeps the tags of all the others.
        start = tokenizer.convert_ids_to_tokens(config.decoder_start_token_id)
        if start in tokenizer.lang_code_to_id:
            choose_language(name, "into", target_lang, [start])
    return prompt


@contextmanager
def _quiet() -> Iterator[None]:
    """The settings are global, so they are put back for a program that uses transformers too."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        logging.set_verbosity(logging.CRITICAL)
        logging.disable_progress_bar()
        try:
            yield
        finally:
            logging.set_verbosity(verbosity)
            if had_bars:
                logging.enable_progress_bar()
