"""What restoration costs a model that was trained with the plugin.

    python benchmarks/speed/restoring.py DIR CKPT [--widen] [--lookup DIR CKPT]

CKPT is a trained model, since the cost depends on what the model writes. The rivals take turns at
each batch of the test set, and the first batch is not timed.
"""

import argparse
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

os.environ.setdefault("OMP_NUM_THREADS", "1")

import torch
from fairseq import utils
from measuring import Row, in_parts, print_rows, ratio

from fairseq_rare.models.rare_lstm import RareLstmModel, rare_lstm
from fairseq_rare.tasks._loading import load

BATCH = 64
PARTS = 3
SEARCH = "--beam 5 --max-len-a 3 --max-len-b 10 --no-repeat-ngram-size 4".split()


def searching(data: str, checkpoint: str, flags: Sequence[str], wide: bool) -> tuple[Callable, int]:
    """A job that translates a batch by its number, and how many there are."""
    cfg, task, (model,) = load(data, checkpoint, [*SEARCH, *flags])
    model = widened(model, task) if wide else model
    generator = task.build_generator([model], cfg.generation)
    task.load_dataset("test")
    dataset = task.dataset("test")
    order = dataset.ordered_indices().tolist()
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    samples = [dataset.collater([dataset[row] for row in batch]) for batch in batches]
    if torch.cuda.is_available():
        samples = utils.move_to_cuda(samples)
    # The libraries for names and numbers are loaded by the first sentence that needs them.
    task.inference_step(generator, [model], samples.pop(-2))
    return lambda number: task.inference_step(generator, [model], samples[number]), len(samples)


def widened(small: Any, task: Any) -> Any:
    """The paper's network, made to write what `small` writes: its other units are 0."""
    sizes = argparse.Namespace()
    rare_lstm(sizes)
    wide = RareLstmModel.build_model(sizes, task)
    width, hidden = small.decoder.embed_tokens.embedding_dim, sizes.decoder_hidden_size
    for name, weight in wide.state_dict().items():
        found = small.state_dict()[name].cpu()
        if "embed_tokens" in name:  # the network scales these by the root of their size
            found = found * (width / weight.size(1)) ** 0.5
        places = [torch.arange(size) for size in found.shape]
        places = [
            place if len(place) == size else place // width * hidden + place % width
            for place, size in zip(places, weight.shape, strict=True)
        ]
        weight.zero_()[torch.meshgrid(*places, indexing="ij")] = found
    return wide.to(next(small.parameters()).device).eval()


def rows(data: str, checkpoint: str, lookup: Sequence[str] | None, wide: bool) -> Iterator[Row]:
    rivals = [(data, checkpoint, []), (data, checkpoint, ["--no-restore-rare"])]
    if lookup:
        rivals.append((*lookup, ["--restore-rare"]))
    jobs, counts = zip(*(searching(*rival, wide) for rival in rivals), strict=True)
    ours, plain, *others = in_parts(jobs, min(counts), PARTS)
    print(f"{sum(ours):.1f} s / {sum(plain):.1f} s", file=sys.stderr)
    yield ratio("time by default / with `--no-restore-rare`", ours, plain)
    for seconds in others:
        yield ratio("speed of `zero` / `unk` with look-up", seconds, ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DIR")
    parser.add_argument("checkpoint", metavar="CKPT")
    parser.add_argument("--lookup", nargs=2, metavar=("DIR", "CKPT"), help="an `unk` model")
    parser.add_argument(
        "--widen", action="store_true", help="pad a `rare_lstm_small` to the paper's size"
    )
    args = parser.parse_args()
    logging.disable(logging.INFO)
    print_rows(rows(args.data, args.checkpoint, args.lookup, args.widen))


if __name__ == "__main__":
    main()
