"""Train in rounds, for as long as the held-out pairs gain by it.

Each round starts from the best weights so far, with a new optimiser whose rate rises and falls.
So those weights and a few numbers are all that a run needs to go on exactly as it would have.
"""

from __future__ import annotations

import json
import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path

import safetensors
import safetensors.torch
from tqdm import tqdm

from .._files.atomic import writing_to
from .learner import Batch, EncodedExample, Learner

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    """The rate was chosen with t5-small, on Wagtail's German validation lines."""

    batch_tokens: int = 1024
    """A batch has at most this many source and target tokens, with its padding."""
    first_rate: float = 0.006
    decay: float = 0.7
    """After a round that gained, the rate is multiplied by this."""
    retreat: float = 0.25
    """If a round does harm before any has gained, the rate was too high, and shrinks by this."""
    max_retreats: int = 2
    min_gain: float = 0.02
    """A round gains if it takes this share off the held-out loss."""
    min_round: int = 10
    max_round: int = 250
    """A round is one pass over the examples, but has no fewer and no more updates than these."""
    max_rounds: int = 40


SCHEDULE = Schedule()


@dataclass
class Progress:
    loss_before: float
    loss: float
    """This is the lowest held-out loss so far, and that of the weights that are kept."""
    rate: float = SCHEDULE.first_rate
    updates: int = 0
    rounds: int = 0
    is_finished: bool = False

    @property
    def has_gained(self) -> bool:
        return self.loss < self.loss_before * (1 - SCHEDULE.min_gain)


class Checkpoint:
    """One safetensors file with the best weights, which has the progress among its metadata."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        """`fingerprint` differs between two runs unless one may go on from the other."""
        self._path = path
        self._fingerprint = fingerprint

    def save(self, learner: Learner, progress: Progress) -> None:
        weights = {}
        for name, weight in learner.weights().items():
            weights[name] = weight.detach().cpu().contiguous()
        metadata = {"fingerprint": self._fingerprint, "progress": json.dumps(asdict(progress))}
        partial = self._path.with_suffix(".partial")
        try:
            with writing_to(self._path):
                safetensors.torch.save_file(weights, partial, metadata)
                partial.replace(self._path)
        finally:
            partial.unlink(missing_ok=True)

    def progress(self) -> Progress | None:
        """Return how far an earlier run of the same job came, if there was one."""
        if not self._path.exists():
            return None
        try:
            with safetensors.safe_open(self._path, "pt") as file:
                metadata = file.metadata() or {}
        except safetensors.SafetensorError:
            metadata = {}
        if metadata.get("fingerprint") != self._fingerprint:
            logger.info("%s is damaged or of another job, so training starts anew", self._path)
            return None
        return Progress(**json.loads(metadata["progress"]))

    def restore(self, learner: Learner) -> None:
        learner.set_weights(safetensors.torch.load_file(self._path))


def train(
    learner: Learner,
    training: Sequence[EncodedExample],
    held_out: Sequence[EncodedExample],
    checkpoint: Checkpoint,
    max_updates: int | None,
) -> Progress:
    """Leave the learner with the weights that gave the lowest held-out loss."""
    held_out_batches = _in_batches(held_out)
    progress = checkpoint.progress()
    if progress is None:
        loss = learner.loss(held_out_batches)
        progress = Progress(loss_before=loss, loss=loss)
        checkpoint.save(learner, progress)
    else:
        checkpoint.restore(learner)
        logger.info("going on after round %d of an earlier run", progress.rounds)

    round_size = min(max(len(_in_batches(training)), SCHEDULE.min_round), SCHEDULE.max_round)
    if max_updates is None:
        max_updates = round_size * SCHEDULE.max_rounds
    stream = islice(_endless_batches(training), progress.updates, max_updates)
    while not progress.is_finished and (batches := list(islice(stream, round_size))):
        name = f"round {progress.rounds + 1}"
        # With None, tqdm shows the bar only on a terminal.
        with tqdm(total=len(batches), desc=name, unit=" updates", leave=False, disable=None) as bar:
            learner.train(batches, progress.rate, progress.rounds, bar.update)
        loss = learner.loss(held_out_batches)
        if not loss < progress.loss:  # A loss that is not a number is no better either.
            checkpoint.restore(learner)
        _note_round(progress, loss, len(batches))
        checkpoint.save(learner, progress)
        logger.info("%s: %d updates, held-out loss %.3f", name, progress.updates, loss)
    return progress


def _note_round(progress: Progress, loss: float, updates: int) -> None:
    """Decide by a round's held-out loss whether there is to be another, and at what rate."""
    progress.updates += updates
    progress.rounds += 1
    may_retreat = not progress.has_gained and progress.rounds <= SCHEDULE.max_retreats
    if loss < progress.loss * (1 - SCHEDULE.min_gain):
        progress.rate *= SCHEDULE.decay
    elif may_retreat:
        progress.rate *= SCHEDULE.retreat
    else:
        progress.is_finished = True
    if loss < progress.loss:
        progress.loss = loss


def _endless_batches(examples: Sequence[EncodedExample]) -> Iterator[Batch]:
    """Yield the batches of one pass after another. Their order is the same in every run."""
    for epoch in count():
        generator = random.Random(epoch)
        batches = _in_batches(generator.sample(examples, len(examples)))
        generator.shuffle(batches)
        yield from batches


def _in_batches(examples: Sequence[EncodedExample]) -> list[Batch]:
    """Put examples of about one length together, so that little time goes to padding."""
    batches: list[Batch] = []
    batch: list[EncodedExample] = []
    for example in sorted(examples, key=_width):
        if batch and (len(batch) + 1) * 2 * _width(example) > SCHEDULE.batch_tokens:
            batches.append(batch)
            batch = []
        batch.append(example)
    return [*batches, batch]


def _width(example: EncodedExample) -> int:
    return max(len(example.source), len(example.target))
