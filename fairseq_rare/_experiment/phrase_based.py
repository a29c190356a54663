"""A phrase-based reference on thot's decoder, in the place of the paper's Moses.

It has phrases from our own links, a 4-gram model, and weights tuned on the validation text. It
runs as a process of its own, since thot writes to standard output, and prints `D-` lines.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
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

ORDER = 4
LONGEST_PHRASE = 7
TUNING_SENTENCES = 300
TUNING_ROUNDS = 3
_LONGEST_INPUT = 100
"""thot refuses much longer sentences, so those are translated in parts."""


def _escape(words: Sequence[str]) -> list[str]:
    """Marked, so that no word is one that thot reserves, such as `|||`, `NULL` or `<s>`."""
    return [f"w{word.encode().hex()}" for word in words]


def _unescape(words: Sequence[str]) -> list[str]:
    return [bytes.fromhex(word[1:]).decode() for word in words]


def _a3(pairs: list[Pair]) -> Iterator[str]:
    for pair in pairs:
        unlinked = set(range(len(pair.source))) - {i for i, _ in pair.links}
        entries = [("NULL", sorted(unlinked))]
        entries += [(w, [i for i, k in pair.links if k == j]) for j, w in enumerate(pair.target)]
        yield "# 1"
        yield " ".join(pair.source)
        yield " ".join(
            f"{word} ({{ {''.join(f'{i + 1} ' for i in links)}}})" for word, links in entries
        )


def _train_phrases(pairs: list[Pair], inputs: list[list[str]], prefix: str) -> None:
    """Keeps the phrases that `inputs` can use."""
    for suffix, swapped in (("_invswm", False), ("_swm", True)):
        model = alignment.FastAlignModel()
        for pair in pairs:
            model.add_sentence_pair(
                *((pair.target, pair.source) if swapped else (pair.source, pair.target))
            )
        model.start_training()
        for _ in range(5):
            model.train()
        model.end_training()
        model.print(prefix + suffix)
    write_lines(Path(f"{prefix}.A3"), _a3(pairs))
    parameters = translation.PhraseExtractParameters()
    parameters.max_target_phrase_length = LONGEST_PHRASE
    phrases = translation.PhraseModel()
    phrases.build(f"{prefix}.A3", parameters, False)
    phrases.print_phrase_table(f"{prefix}.all", 20)
    phrases.clear()
    needed = {
        " ".join(words[i : i + n])
        for words in inputs
        for n in range(1, LONGEST_PHRASE + 4)
        for i in range(len(words))
    }
    entries = read_lines(Path(f"{prefix}.all"))  # target ||| source ||| counts
    write_lines(Path(f"{prefix}.ttable"), (e for e in entries if e.split(" ||| ")[1] in needed))
    settings = {
        "lambda": "0.7 0.7",
        "srcsegmlentable": "Uniform",
        "trgcutstable": "0.999",
        "trgsegmlentable": "Geometric",
    }
    for suffix, value in settings.items():
        write_lines(Path(f"{prefix}.{suffix}"), [value])


def _train_language_model(
    sentences: list[list[str]], held_out: list[list[str]], path: Path
) -> None:
    """thot's own: n-gram counts, interpolated by one tuned weight for each order."""
    counts: Counter[tuple[str, ...]] = Counter({("<unk>",): 1})
    for words in sentences:
        marked = ("<s>", *words, "</s>")
        counts.update(
            marked[i : i + n] for n in range(1, ORDER + 1) for i in range(len(marked) - n + 1)
        )
    counts[()] = sum(count for ngram, count in counts.items() if len(ngram) == 1)
    ngrams = sorted(counts, key=len)[1:]
    write_lines(path, (f"{' '.join(g)} {counts[g[:-1]]} {counts[g]}" for g in ngrams))
    write_lines(Path(f"{path}.wp"), [])

    def likelihood(weights: list[float]) -> float:
        buckets = " ".join(str(weight) for weight in weights for _ in range(3))
        write_lines(Path(f"{path}.weights"), [f"{ORDER} 3 10 {buckets}"])
        model = common.NGramLanguageModel()
        model.load(str(path))
        return float(sum(model.get_sentence_log_probability(words) for words in held_out))

    best = [0.5] * ORDER
    for n in range(ORDER):
        best = max(([*best[:n], w, *best[n + 1 :]] for w in (0.25, 0.5, 0.75)), key=likelihood)
    likelihood(best)


def _tune(model: Any, decoder: Any, pairs: list[Pair]) -> None:
    """Maximise BLEU over n-best lists that grow from round to round, and keep the best round."""
    metric = BLEU(tokenize="none", force=True)
    lists: list[dict[str, tuple[Array, list[int]]]] = [{} for _ in pairs]
    weights = np.ones(len(model.weights))
    weights[-1] = 0.0  # the sentence-length model, which is not trained
    tried = []

    def score(stats: Array) -> float:
        total = stats.sum(axis=0).tolist()
        return float(metric.compute_bleu(total[2:6], total[6:], total[0], total[1], "exp").score)

    for _ in range(TUNING_ROUNDS + 1):
        model.weights = weights.tolist()
        firsts = []
        for pair, found in zip(pairs, lists, strict=True):
            for rank, result in enumerate(decoder.translate_n(" ".join(pair.source), 30)):
                text = " ".join(result.target)
                if text not in found:
                    s = metric.corpus_score([text], [[" ".join(pair.target)]])
                    components = np.array(result.score_components)
                    features = np.divide(
                        components, weights, out=np.zeros_like(weights), where=weights != 0
                    )
                    found[text] = (features, [s.sys_len, s.ref_len, *s.counts, *s.totals])
                if rank == 0:
                    firsts.append(found[text][1])
        tried.append((score(np.array(firsts)), weights.tolist()))
        print(f"tuning: BLEU {tried[-1][0]:.2f}", flush=True)
        filled = [list(found.values()) for found in lists if found]
        width = max(map(len, filled))
        padded = [found + found[:1] * (width - len(found)) for found in filled]
        table = np.array([[features for features, _ in found] for found in padded])
        stats = np.array([[counts for _, counts in found] for found in padded])

        def loss(logs: Array, table: Array = table, stats: Array = stats) -> float:
            choices = (table[:, :, :-1] @ np.exp(logs)).argmax(axis=1)
            return -score(stats[np.arange(len(stats)), choices])

        start = np.log(weights[:-1])
        simplex = np.vstack([start, start - np.eye(len(start))])
        bounds = [(value - 1.5, value + 1.5) for value in start]
        best = minimize(
            loss, start, method="Nelder-Mead", bounds=bounds, options={"initial_simplex": simplex}
        )
        weights = np.append(np.exp(best.x), 0.0)
    model.weights = max(tried)[1]


def _escaped(bitext: Bitext) -> list[Pair]:
    return [Pair(_escape(pair.source), _escape(pair.target), pair.links) for pair in bitext]


def main(data: str, split: str, home: str) -> None:
    folder = Folder.open(Path(data))
    train, valid = _escaped(folder.bitext("train")), _escaped(folder.bitext("valid"))
    valid = [pair for pair in valid if 0 < len(pair.source) <= 50]
    valid = valid[:: max(len(valid) // TUNING_SENTENCES, 1)]
    _train_language_model([p.target for p in train], [p.target for p in valid], Path(home, "lm"))
    inputs = [_escape(words) for words in folder.text(split, SOURCE)]
    _train_phrases(train, inputs + [pair.source for pair in valid], f"{home}/tm")
    model = translation.SmtModel(alignment.AlignmentModelType.FAST_ALIGN)
    if not (model.load_translation_model(f"{home}/tm") and model.load_language_model(f"{home}/lm")):
        sys.exit("thot cannot load the model that it wrote")
    model.non_monotonicity, model.w, model.a, model.e, model.heuristic = 3, 5, LONGEST_PHRASE, 3, 6
    decoder = translation.SmtDecoder(model)
    decoder.s, decoder.is_breadth_first = 10, True
    _tune(model, decoder, valid)
    for number, words in enumerate(inputs):
        parts = (words[k : k + _LONGEST_INPUT] for k in range(0, len(words), _LONGEST_INPUT))
        output = [
            word for part in parts for word in _unescape(decoder.translate(" ".join(part)).target)
        ]
        print(f"D-{number}\t0\t{' '.join(output)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
