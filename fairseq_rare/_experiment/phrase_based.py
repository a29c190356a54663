"""A phrase-based system on thot's decoder, in the place of the paper's Moses.

It has phrases from our own links, a 4-gram model, and weights tuned on the validation text. It
runs as a process of its own, since thot writes to standard output, and prints `D-` lines.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU
from scipy.optimize import minimize
from thot import alignment, common, translation

from .._files.atomic import write_lines
from .._files.lines import read_lines
from .._rare.folder.folder import SOURCE, Folder
from .._rare.resources.corpus import Array, Bitext, Pair

LM_ORDER = 4
MAX_PHRASE_WORDS = 7
MAX_SOURCE_PHRASE_WORDS = MAX_PHRASE_WORDS + 3
"""thot limits one side of a phrase pair only, and the other may be somewhat longer."""
TRANSLATIONS_PER_PHRASE = 20
LEXICAL_MODEL_ITERATIONS = 5
LM_WEIGHTS_TO_TRY = (0.25, 0.5, 0.75)
TUNING_SENTENCES = 300
MAX_TUNING_WORDS = 50
TUNING_ROUNDS = 3
TUNING_NBEST = 30
MAX_LOG_WEIGHT_STEP = 1.5
"""A round of tuning moves a weight's logarithm no further, since the n-best lists are local."""
MAX_INPUT_WORDS = 100
"""thot refuses much longer sentences, so those are translated in parts."""

_SEGMENTATION_MODEL = {
    "lambda": "0.7 0.7",
    "srcsegmlentable": "Uniform",
    "trgcutstable": "0.999",
    "trgsegmlentable": "Geometric",
}
"""thot wants each of these settings in a file of its own, with the key as its suffix."""
_LOCAL_TD_HEURISTIC = 6
"""The decoder estimates the cost of the rest of a sentence by translation and distortion."""


def _escape(words: Sequence[str]) -> list[str]:
    """Spell words in hex, so that none is one that thot reserves, such as `|||` or `NULL`."""
    return [f"w{word.encode().hex()}" for word in words]


def _unescape(words: Sequence[str]) -> list[str]:
    return [bytes.fromhex(word[1:]).decode() for word in words]


def _escape_bitext(bitext: Bitext) -> list[Pair]:
    return [Pair(_escape(pair.source), _escape(pair.target), pair.links) for pair in bitext]


def _train_translation_model(pairs: list[Pair], inputs: list[list[str]], prefix: str) -> None:
    """Write thot's files, with only the phrases that the sentences of `inputs` can use."""
    forward = [(pair.source, pair.target) for pair in pairs]
    backward = [(pair.target, pair.source) for pair in pairs]
    _train_lexical_model(forward, f"{prefix}_invswm")
    _train_lexical_model(backward, f"{prefix}_swm")

    write_lines(Path(f"{prefix}.A3"), _giza_alignments(pairs))
    parameters = translation.PhraseExtractParameters()
    parameters.max_target_phrase_length = MAX_PHRASE_WORDS
    phrases = translation.PhraseModel()
    phrases.build(f"{prefix}.A3", parameters, False)
    phrases.print_phrase_table(f"{prefix}.all", TRANSLATIONS_PER_PHRASE)
    phrases.clear()
    write_lines(Path(f"{prefix}.ttable"), _usable_phrases(Path(f"{prefix}.all"), inputs))

    for suffix, value in _SEGMENTATION_MODEL.items():
        write_lines(Path(f"{prefix}.{suffix}"), [value])


def _train_lexical_model(pairs: list[tuple[Any, Any]], prefix: str) -> None:
    model = alignment.FastAlignModel()
    for first, second in pairs:
        model.add_sentence_pair(first, second)
    model.start_training()
    for _ in range(LEXICAL_MODEL_ITERATIONS):
        model.train()
    model.end_training()
    model.print(prefix)


def _giza_alignments(pairs: list[Pair]) -> Iterator[str]:
    """Yield GIZA++'s three lines for each pair. The last lists each target word's source words."""
    for pair in pairs:
        linked = {i for i, _ in pair.links}
        unlinked = [i for i in range(len(pair.source)) if i not in linked]
        entries = [_giza_entry("NULL", unlinked)]
        for position, word in enumerate(pair.target):
            entries.append(_giza_entry(word, [i for i, j in pair.links if j == position]))
        yield "# 1"
        yield " ".join(pair.source)
        yield " ".join(entries)


def _giza_entry(word: str, positions: list[int]) -> str:
    numbers = [str(position + 1) for position in positions]
    return " ".join([word, "({", *numbers, "})"])


def _usable_phrases(table: Path, inputs: list[list[str]]) -> Iterator[str]:
    """Yield the entries, each `target ||| source ||| counts`, whose source is in `inputs`."""
    needed = set()
    for words in inputs:
        for start in range(len(words)):
            for length in range(1, MAX_SOURCE_PHRASE_WORDS + 1):
                needed.add(" ".join(words[start : start + length]))
    for entry in read_lines(table):
        if entry.split(" ||| ")[1] in needed:
            yield entry


def _train_language_model(
    sentences: list[list[str]], held_out: list[list[str]], path: Path
) -> None:
    """Write thot's own kind of model: n-gram counts, and an interpolation weight for each order."""
    counts: Counter[tuple[str, ...]] = Counter({("<unk>",): 1})
    for words in sentences:
        marked = ("<s>", *words, "</s>")
        for order in range(1, LM_ORDER + 1):
            for start in range(len(marked) - order + 1):
                counts[marked[start : start + order]] += 1
    ngrams = sorted(counts, key=len)
    # The empty history is that of the unigrams, and is as frequent as all of them together.
    counts[()] = sum(counts[ngram] for ngram in ngrams if len(ngram) == 1)
    lines = (f"{' '.join(ngram)} {counts[ngram[:-1]]} {counts[ngram]}" for ngram in ngrams)
    write_lines(path, lines)
    write_lines(Path(f"{path}.wp"), [])

    def likelihood(weights: list[float]) -> float:
        _write_lm_weights(path, weights)
        model = common.NGramLanguageModel()
        model.load(str(path))
        return float(sum(model.get_sentence_log_probability(words) for words in held_out))

    best = [0.5] * LM_ORDER
    for order in range(LM_ORDER):
        trials = [[*best[:order], weight, *best[order + 1 :]] for weight in LM_WEIGHTS_TO_TRY]
        best = max(trials, key=likelihood)
    _write_lm_weights(path, best)


def _write_lm_weights(path: Path, weights: list[float]) -> None:
    """thot has three buckets of ten counts for each order. We give all three the same weight."""
    buckets = " ".join(f"{weight} {weight} {weight}" for weight in weights)
    write_lines(Path(f"{path}.weights"), [f"{LM_ORDER} 3 10 {buckets}"])


@dataclass(frozen=True)
class _NbestEntry:
    """One translation of a tuning sentence."""

    features: Array
    bleu_counts: list[int]
    """The two lengths come first, then the matches of each order, and then the totals."""


_BLEU = BLEU(tokenize="none", force=True)


def _corpus_bleu(bleu_counts: Array) -> float:
    """Return BLEU from the counts of one translation of each sentence."""
    length, reference_length, *ngrams = bleu_counts.sum(axis=0).tolist()
    matches, totals = ngrams[:4], ngrams[4:]
    return float(_BLEU.compute_bleu(matches, totals, length, reference_length, "exp").score)


def _tune(model: Any, decoder: Any, pairs: list[Pair]) -> None:
    """Maximise BLEU over n-best lists that grow from round to round, and keep the best round."""
    nbest_lists: list[dict[str, _NbestEntry]] = [{} for _ in pairs]
    weights = np.ones(len(model.weights))
    weights[-1] = 0.0  # The last feature is the sentence-length model, which is not trained.
    tried = []
    for _ in range(TUNING_ROUNDS + 1):
        model.weights = weights.tolist()
        best_counts = []
        for pair, entries in zip(pairs, nbest_lists, strict=True):
            ranked = _extend_nbest_list(entries, decoder, pair, weights)
            if ranked:
                best_counts.append(ranked[0].bleu_counts)
        score = _corpus_bleu(np.array(best_counts))
        print(f"tuning: BLEU {score:.2f}", flush=True)
        tried.append((score, weights.tolist()))
        weights = _better_weights(weights, nbest_lists)
    _, model.weights = max(tried)


def _extend_nbest_list(
    entries: dict[str, _NbestEntry], decoder: Any, pair: Pair, weights: Array
) -> list[_NbestEntry]:
    """Add the decoder's new translations to `entries`, and return all of its own, best first."""
    ranked = []
    for result in decoder.translate_n(" ".join(pair.source), TUNING_NBEST):
        text = " ".join(result.target)
        if text not in entries:
            # thot gives each feature multiplied by its weight.
            weighted = np.array(result.score_components)
            features = np.divide(weighted, weights, out=np.zeros_like(weights), where=weights != 0)
            score = _BLEU.corpus_score([text], [[" ".join(pair.target)]])
            counts = [score.sys_len, score.ref_len, *score.counts, *score.totals]
            entries[text] = _NbestEntry(features, counts)
        ranked.append(entries[text])
    return ranked


def _better_weights(weights: Array, nbest_lists: list[dict[str, _NbestEntry]]) -> Array:
    """Search near `weights` for those that pick the best translations from the lists."""
    width = max(map(len, nbest_lists))
    features_of_lists = []
    counts_of_lists = []
    for entries in filter(None, nbest_lists):
        padded = list(entries.values())
        padded += [padded[0]] * (width - len(padded))
        features_of_lists.append([entry.features[:-1] for entry in padded])
        counts_of_lists.append([entry.bleu_counts for entry in padded])
    features: Array = np.array(features_of_lists)  # (sentences, width, features)
    counts = np.array(counts_of_lists)  # (sentences, width, counts)

    def loss(log_weights: Array) -> float:
        choices = (features @ np.exp(log_weights)).argmax(axis=1)
        return -_corpus_bleu(counts[np.arange(len(counts)), choices])

    start = np.log(weights[:-1])
    simplex = np.vstack([start, start - np.eye(len(start))])
    bounds = [(value - MAX_LOG_WEIGHT_STEP, value + MAX_LOG_WEIGHT_STEP) for value in start]
    best = minimize(
        loss, start, method="Nelder-Mead", bounds=bounds, options={"initial_simplex": simplex}
    )
    return np.append(np.exp(best.x), 0.0)


def _load_decoder(home: str) -> tuple[Any, Any]:
    """Return thot's model and its decoder, from the files in `home`."""
    model = translation.SmtModel(alignment.AlignmentModelType.FAST_ALIGN)
    if not (model.load_translation_model(f"{home}/tm") and model.load_language_model(f"{home}/lm")):
        sys.exit("thot cannot load the model that it wrote")
    model.non_monotonicity = 3  # A jump may skip this many source words.
    model.w = 5  # This many translations of each phrase are tried.
    model.a = MAX_PHRASE_WORDS
    model.e = 3  # The two sides of a phrase may differ by this many words.
    model.heuristic = _LOCAL_TD_HEURISTIC
    decoder = translation.SmtDecoder(model)
    decoder.s = 10  # Each stack holds this many hypotheses.
    decoder.is_breadth_first = True
    return model, decoder


def _translate(decoder: Any, words: list[str]) -> list[str]:
    output = []
    for start in range(0, len(words), MAX_INPUT_WORDS):
        part = " ".join(words[start : start + MAX_INPUT_WORDS])
        output += _unescape(decoder.translate(part).target)
    return output


def main(data: str, split: str, home: str) -> None:
    """Train in the folder `home` on the prepared folder `data`, and translate its `split`."""
    folder = Folder.open(Path(data))
    train = _escape_bitext(folder.bitext("train"))
    valid = _escape_bitext(folder.bitext("valid"))
    valid = [pair for pair in valid if 0 < len(pair.source) <= MAX_TUNING_WORDS]
    valid = valid[:: max(len(valid) // TUNING_SENTENCES, 1)]
    inputs = [_escape(words) for words in folder.text(split, SOURCE)]

    held_out = [pair.target for pair in valid]
    _train_language_model([pair.target for pair in train], held_out, Path(home, "lm"))
    _train_translation_model(train, inputs + [pair.source for pair in valid], f"{home}/tm")
    model, decoder = _load_decoder(home)
    _tune(model, decoder, valid)
    for number, words in enumerate(inputs):
        print(f"D-{number}\t0\t{' '.join(_translate(decoder, words))}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
