"""The steps of `adapt`: from a model and a memory to a folder, or to the news that it is no use."""

from __future__ import annotations

import ctypes
import hashlib
import logging
import math
import platform
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import sacrebleu
import safetensors
import torch

from .. import __version__
from .._errors import RareError
from .._files.atomic import writing_to
from .._memory.memory import Memory
from .._memory.pairs import MemoryPair
from .._text.kinds import UNK
from .characters import add_characters, missing_characters
from .examples import MIN_HELD_OUT, Example, Split, examples_of, hold_out
from .folder import UNADAPTED, complete_folder
from .learner import EncodedExample, Learner
from .training import SCHEDULE, Checkpoint, train
from .workspace import Workspace

logger = logging.getLogger(__name__)

MAX_PAIRS = 100_000
"""Of a larger memory, the model learns from an even sample of this size. The folder has it all."""
_TOKENIZER_FILES = (
    "tokenizer.json tokenizer_config.json special_tokens_map.json added_tokens.json spiece.model "
    "sentencepiece.bpe.model source.spm target.spm vocab.json target_vocab.json"
).split()
"""These are copied as they are. The library would store settings that the originals lack."""
_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4
"""These are glibc's numbers for two settings of `mallopt`."""


@dataclass(frozen=True)
class BaseModel:
    name: str
    """This is what the user called it."""
    folder: Path
    on_cpu: bool


@dataclass(frozen=True)
class HeldOutScores:
    """How a model does on the held-out examples, by itself and with no help from the memory."""

    loss: float
    chrf: float
    same: float
    """This is the share of its translations that equal the memory's."""


@dataclass(frozen=True)
class Adaptation:
    examples: int
    held_out: int
    updates: int
    new_characters: str
    before: HeldOutScores
    after: HeldOutScores
    has_gained: bool
    """The folder is written only if this is true."""


def adapt(
    base: BaseModel, memory: Memory, workspace: Workspace, max_updates: int | None = None
) -> Adaptation:
    """Fine-tune a model on a memory and, if the held-out pairs gain, publish the folder."""
    _keep_freed_memory()
    try:
        return _adapt(base, memory, workspace, max_updates)
    except torch.OutOfMemoryError:
        raise RareError(f"{base.name}: is too large to train on this GPU; give --cpu") from None
    except safetensors.SafetensorError as error:
        raise RareError(
            f"{workspace.output}: cannot be written ({error}); free some space or choose "
            "another place"
        ) from None


def _adapt(
    base: BaseModel, memory: Memory, workspace: Workspace, max_updates: int | None
) -> Adaptation:
    start = _starting_point(base, memory, workspace)
    learner = start.learner
    split = hold_out(list(start.examples))
    _check_enough(split, memory)
    logger.info(
        "%s pairs give %s sentences to learn from, and %d more to hold out",
        f"{len(memory):,}",
        f"{len(split.training):,}",
        len(split.held_out),
    )
    training = [start.examples[example] for example in split.training]
    held_out = [start.examples[example] for example in split.held_out]
    first_translations = _translations(learner, split.held_out)
    job = (__version__, SCHEDULE, start.fingerprint, training, held_out)
    checkpoint = Checkpoint(workspace.checkpoint, hashlib.sha256(repr(job).encode()).hexdigest())
    progress = train(learner, training, held_out, checkpoint, max_updates)

    before = _scores(first_translations, split.held_out, progress.loss_before)
    after = _scores(_translations(learner, split.held_out), split.held_out, progress.loss)
    outcome = Adaptation(
        examples=len(training),
        held_out=len(held_out),
        updates=progress.updates,
        new_characters="".join(start.characters),
        before=before,
        after=after,
        has_gained=progress.has_gained and after.chrf > before.chrf,
    )
    if outcome.has_gained:
        with writing_to(workspace.output):
            learner.save(workspace.model)
        training_notes = {"model": base.name, **asdict(outcome)}
        complete_folder(workspace.model, memory.languages, _pairs_of(memory), training_notes)
        workspace.publish()
    workspace.forget_progress()
    return outcome


@dataclass(frozen=True)
class _StartingPoint:
    learner: Learner
    fingerprint: str
    """This is that of the model as the user gave it."""
    characters: list[str]
    """These were added to the model's alphabet."""
    examples: dict[Example, EncodedExample]


def _starting_point(base: BaseModel, memory: Memory, workspace: Workspace) -> _StartingPoint:
    """Put the unadapted model into the workspace, and give the learner its new characters."""
    languages = memory.languages
    step = max(1, math.ceil(len(memory) / MAX_PAIRS))
    pairs = list(islice(_pairs_of(memory), 0, None, step))
    learner = Learner(base.name, base.folder, languages, base.on_cpu)
    fingerprint = learner.fingerprint
    unadapted = workspace.model / UNADAPTED
    with writing_to(workspace.output):
        learner.save(unadapted)
        _copy_tokenizer(base.folder, unadapted)
        shutil.copytree(unadapted, workspace.model, dirs_exist_ok=True)
        characters = missing_characters([pair.translation for pair in pairs], learner)
        if characters and not add_characters(workspace.model, characters):
            characters = []
    if characters:
        del learner  # Two models need not fit in memory at once.
        learner = Learner(base.name, workspace.model, languages, base.on_cpu)
        learner.make_room_for(characters)

    examples = {}
    for example in examples_of(pairs, learner, languages):
        encoded = learner.encode(example)
        if encoded is not None:
            examples[example] = encoded
    return _StartingPoint(learner, fingerprint, characters, examples)


def _pairs_of(memory: Memory) -> Iterator[MemoryPair]:
    """Yield the pairs so that, of two translations of one text, the preferred one comes later."""
    for index in reversed(memory.indexes):
        yield from index.pairs()


def _copy_tokenizer(source: Path, destination: Path) -> None:
    for name in _TOKENIZER_FILES:
        if (source / name).is_file():
            shutil.copyfile(source / name, destination / name)


def _check_enough(split: Split, memory: Memory) -> None:
    count = len(split.training) + len(split.held_out)
    if min(len(split.training) // 2, len(split.held_out)) < MIN_HELD_OUT:
        raise RareError(
            f"the memory's {len(memory):,} pairs give {count:,} sentences that the model can learn "
            f"from, and it takes {3 * MIN_HELD_OUT} different ones; give more, or use translate "
            "--memory, which needs no training"
        )


def _translations(learner: Learner, examples: Sequence[Example]) -> list[str]:
    beams = learner.translate_texts([example.source for example in examples])
    return [beam[0].text.replace(UNK, "") for beam in beams]


def _scores(translations: Sequence[str], examples: Sequence[Example], loss: float) -> HeldOutScores:
    references = [example.target for example in examples]
    same = 0
    for translation, reference in zip(translations, references, strict=True):
        if translation.split() == reference.split():
            same += 1
    chrf = sacrebleu.corpus_chrf(translations, [references]).score
    return HeldOutScores(round(loss, 3), round(chrf, 1), round(same / len(examples), 3))


def _keep_freed_memory() -> None:
    """Have glibc reuse large blocks, which it would else return and fault in at every update."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
