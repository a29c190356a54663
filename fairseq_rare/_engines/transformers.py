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
from .families import Prompt, marian_prompt, multilingual_prompt, t5_prompt
from .language_tags import choose_language
from .model_files import (
    SharedWeights,
    fingerprint_of,
    first_line,
    holds_any,
    read_settings,
    reading,
)
from .subword_engine import (
    CPU_SCORE_BATCH_TOKENS,
    LOGITS_AT_ONCE,
    SearchResult,
    SubwordEngine,
    SubwordTokenizer,
    distinct_sources,
)
from .subwords import Tokens, belong_together, fit_to_vocabulary

_T5_POSITIONS = 512
"""T5 has no table of positions, but was trained on no more than this many."""
_TAGS_ADDED_BY_MBART_50 = 27
SAFELY: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
"""With these options, transformers runs no code of the model's and stays off the network."""


class TransformersEngine(SubwordEngine):
    shares_encoder = True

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
        with quiet(), reading(name):
            config = transformers.AutoConfig.from_pretrained(folder, **SAFELY)
            tokenizer = _LibraryTokenizer(name, folder)
            prompt = _prompt(name, folder, config, tokenizer, source_lang, target_lang)
            on_cpu = cpu or not torch.cuda.is_available()
            kind = transformers.AutoModelForSeq2SeqLM
            model = weights.network_of(folder, lambda: load_network(name, folder, on_cpu, kind))
        limit = getattr(config, "max_position_embeddings", _T5_POSITIONS)
        super().__init__(tokenizer, prompt, beam, limit)

        if on_cpu:
            self.score_batch_tokens = CPU_SCORE_BATCH_TOKENS
        self._model = model
        self._library_tokenizer = tokenizer
        self._eos = tokenizer.target_ids[tokenizer.library.eos_token]
        self._pad = tokenizer.library.pad_token_id
        self._start = model.generation_config.decoder_start_token_id
        self._forced: list[int] = []
        if prompt.target_tag and prompt.tag_starts_decoder:
            self._start = tokenizer.target_ids[prompt.target_tag]
        elif prompt.target_tag:
            self._forced.append(tokenizer.target_ids[prompt.target_tag])
        self.fingerprint = fingerprint_of(folder.glob("*.*"), source_lang, target_lang, beam)

    @staticmethod
    def check_languages(name: str, folder: Path, source_lang: str, target_lang: str) -> None:
        """Refuse a model that cannot translate between the languages. This needs no weights."""
        with quiet(), reading(name):
            config = transformers.AutoConfig.from_pretrained(folder, **SAFELY)
            _prompt(name, folder, config, _LibraryTokenizer(name, folder), source_lang, target_lang)

    @torch.inference_mode()
    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        ids, mask = self._source_batch(sources)
        totals = _RunningTotals(self._eos, beam)
        options = {}
        if self._forced:
            options["forced_bos_token_id"] = self._forced[0]
        with quiet():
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
                **options,
            )

        beams: list[list[SearchResult]] = [[] for _ in sources]
        for number, (start, *written) in enumerate(rows.tolist()):
            source = number // beam
            if self._eos in written:
                written = written[: written.index(self._eos) + 1]
            total = totals.total(source, [start, *written])
            # When too few hypotheses end, the library fills the list with impossible ones.
            if math.isfinite(total) or not beams[source]:
                tokens = self._library_tokenizer.target_tokens(written)
                beams[source].append(SearchResult(tokens, total, len(written)))
        return beams

    @torch.inference_mode()
    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        distinct, source_rows = distinct_sources(sources)
        ids, mask = self._source_batch(distinct)
        encoded = self._model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state

        framed = []
        for target in targets:
            target_ids = [self._library_tokenizer.target_ids[token] for token in target]
            framed.append([self._start, *self._forced, *target_ids, self._eos])
        outputs, counted = self._padded(framed)
        counted[:, : 1 + len(self._forced)] = False

        rows_at_once = max(1, LOGITS_AT_ONCE // (outputs.size(1) * self._model.config.vocab_size))
        sums: list[float] = []
        for start in range(0, len(targets), rows_at_once):
            part = slice(start, start + rows_at_once)
            # (rows, length - 1, vocabulary)
            logits = self._model(
                encoder_outputs=(encoded[source_rows[part]],),
                attention_mask=mask[source_rows[part]],
                decoder_input_ids=outputs[part, :-1].contiguous(),
                use_cache=False,
            ).logits
            # (rows, length - 1)
            chosen = logits.float().log_softmax(-1).gather(2, outputs[part, 1:, None])[..., 0]
            sums += chosen.masked_fill(~counted[part, 1:], 0).sum(1).tolist()
        return sums

    def _source_batch(self, sources: list[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
        rows = []
        for source in sources:
            rows.append([self._library_tokenizer.source_ids[token] for token in source])
        return self._padded(rows)

    def _padded(self, rows: list[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the ids and whether each is a real token. Both are (batch, length)."""
        width = max(map(len, rows))
        ids = torch.full((len(rows), width), self._pad)
        mask = torch.zeros((len(rows), width), dtype=torch.bool)
        for number, row in enumerate(rows):
            ids[number, : len(row)] = torch.tensor(row)
            mask[number, : len(row)] = True
        return ids.to(self._model.device), mask.to(self._model.device)


class _RunningTotals(transformers.LogitsProcessor):
    """Notes the log probability of each prefix that the search tries, and changes nothing.

    `generate` gives scores only along with every step's whole distribution, which is gigabytes.
    A prefix is known by a key: its source's number in the batch, then the decoder's tokens.
    """

    def __init__(self, eos: int, beam: int) -> None:
        self._eos = eos
        self._beam = beam
        self._ended: dict[tuple[int, ...], float] = {}
        """This has the total of each prefix so far, if `</s>` were to follow it."""
        self._rows: dict[tuple[int, ...], int] = {}
        """This has the row of each of the latest step's prefixes."""
        self._next_totals = torch.empty(0)
        """This is (row, vocabulary), with the total of each way to go on from those prefixes."""

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        keys = [(row // self._beam, *ids) for row, ids in enumerate(input_ids.tolist())]
        totals = scores
        if self._beam == 1:
            # Greedy search passes logits, where beam search passes log probabilities.
            totals = scores.log_softmax(-1)
        if self._rows:
            parents = [self._rows[key[:-1]] for key in keys]
            totals = totals + self._next_totals[parents, input_ids[:, -1], None]
        self._rows = {key: row for row, key in enumerate(keys)}
        self._next_totals = totals
        self._ended.update(zip(keys, totals[:, self._eos].tolist(), strict=True))
        return scores

    def total(self, source: int, ids: list[int]) -> float:
        """Return the log probability of a hypothesis that ended, or was cut at the last step."""
        prefix = (source, *ids[:-1])
        if ids[-1] == self._eos:
            return self._ended.get(prefix, -math.inf)
        if prefix not in self._rows:
            return -math.inf
        return float(self._next_totals[self._rows[prefix], ids[-1]])


class _LibraryTokenizer(SubwordTokenizer):
    """The library cuts and joins the text, and the ids are looked up here.

    The library's own way to encode a target needs a `tgt_lang`, which the published multilingual
    models lack. And it would turn a character that MADLAD-400 lacks into `</s>`.
    """

    def __init__(self, name: str, folder: Path) -> None:
        # transformers reads a sentencepiece model with it, and else blames the lack of tiktoken.
        if not holds_any(folder, ["tokenizer.json", "vocab.json"]) and not is_protobuf_available():
            raise ImportError(name="protobuf")
        library = self.library = transformers.AutoTokenizer.from_pretrained(folder, **SAFELY)

        # M2M-100's tokenizer keeps its tags apart from its vocabulary.
        tags = getattr(library, "lang_token_to_id", {})
        self.source_ids: dict[str, int] = {**library.get_vocab(), **tags}
        # Only Marian has a second sentencepiece model, and sometimes a second vocabulary.
        self._target_splitter = getattr(library, "spm_target", None)
        self.target_ids: dict[str, int] = getattr(library, "target_encoder", self.source_ids)
        self._tokens = {index: token for token, index in self.target_ids.items()}
        if self._target_splitter is not None:
            _check_marian_side(name, "source", library.spm_source, self.source_ids)
            _check_marian_side(name, "target", library.spm_target, self.target_ids)

        backend = getattr(library, "backend_tokenizer", None)
        is_bpe = backend is not None and type(backend.model).__name__ == "BPE"
        self._cleans_up = library.clean_up_tokenization_spaces and not is_bpe

    def encode_source(self, text: str) -> Tokens:
        return fit_to_vocabulary(self.library.tokenize(text, verbose=False), self.source_ids)

    def encode_target(self, text: str) -> Tokens:
        if self._target_splitter is None:
            return self.encode_source(text)
        return fit_to_vocabulary(self._target_splitter.encode(text, out_type=str), self.target_ids)

    def decode(self, tokens: Tokens) -> str:
        if not tokens:
            return ""
        text = self.library.convert_tokens_to_string(tokens)
        if self._cleans_up:
            text = self.library.clean_up_tokenization(text)
        return str(text)

    def target_tokens(self, ids: list[int]) -> Tokens:
        """Name the ids that have a token. The embeddings may be padded past the last one."""
        return [self._tokens[index] for index in ids if index in self._tokens]


def _check_marian_side(name: str, side: str, splitter: Any, vocabulary: dict[str, int]) -> None:
    """Refuse a Marian model with two vocabularies that was saved with one of them."""
    pieces = splitter.id_to_piece(list(range(len(splitter))))
    if not belong_together(pieces, vocabulary):
        raise RareError(
            f"{name}: its vocabulary is not that of its {side}.spm; a model with two vocabularies "
            'needs vocab.json, target_vocab.json, and "separate_vocabs": true in '
            "tokenizer_config.json"
        )


def load_network(name: str, folder: Path, on_cpu: bool, kind: Any) -> Any:
    """Load a model's weights. `kind` is one of the library's classes named `AutoModelFor…`."""
    # If this file were damaged, transformers would fall back on its defaults and say nothing.
    read_settings(folder / "generation_config.json")
    model, report = kind.from_pretrained(
        folder,
        # Some weights are published in half precision, in which a CPU is much slower.
        dtype=torch.float32 if on_cpu else "auto",
        weights_only=True,
        output_loading_info=True,
        **SAFELY,
    )
    # transformers fills what is missing with random numbers.
    if missing := sorted(report["missing_keys"]):
        raise RareError(f"{name}: its weights lack {missing[0]}; download or copy it again")
    if on_cpu:
        return model.eval()
    try:
        return model.to("cuda").eval()
    except (RuntimeError, AssertionError) as error:  # torch raises either if CUDA fails.
        raise RareError(
            f"{name}: cannot be put on the GPU ({first_line(error)}); give --cpu"
        ) from error


def _prompt(
    name: str,
    folder: Path,
    config: Any,
    tokenizer: _LibraryTokenizer,
    source_lang: str,
    target_lang: str,
) -> Prompt:
    vocabulary = tokenizer.source_ids
    if config.model_type == "t5":
        tasks = getattr(config, "task_specific_params", None) or {}
        return t5_prompt(name, source_lang, target_lang, vocabulary, tasks)
    settings = read_settings(folder / "tokenizer_config.json")
    if config.model_type == "marian":
        return marian_prompt(name, source_lang, target_lang, vocabulary, settings)

    settings["tokenizer_class"] = type(tokenizer.library).__name__
    prompt = multilingual_prompt(name, source_lang, target_lang, vocabulary, settings)
    if prompt.tag_starts_decoder:
        _check_first_mbart(name, config, tokenizer.library, target_lang)
    return prompt


def _check_first_mbart(name: str, config: Any, library: Any, target_lang: str) -> None:
    if config.vocab_size == len(library) + _TAGS_ADDED_BY_MBART_50:
        raise RareError(
            f"{name}: is an mBART-50 whose tokenizer loads as mBART's; "
            'put "tokenizer_class": "MBart50Tokenizer" into its tokenizer_config.json'
        )
    if config.decoder_start_token_id is not None:
        # An mBART that is fine-tuned for one language keeps the tags of all the others.
        start = library.convert_ids_to_tokens(config.decoder_start_token_id)
        if start in library.lang_code_to_id:
            choose_language(name, "into", target_lang, [start])


@contextmanager
def quiet() -> Iterator[None]:
    """Hide transformers' messages. Its settings are global, so they are put back afterwards."""
    verbosity = logging.get_verbosity()
    had_bars = logging.is_progress_bar_enabled()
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
