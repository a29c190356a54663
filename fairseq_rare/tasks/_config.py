"""The flags of the `rare_translation` task."""

# fairseq reads these annotations when it runs, and knows `Optional` but not `|`.
from dataclasses import dataclass, field
from typing import Any, Optional

from fairseq.tasks.translation import TranslationConfig
from omegaconf import II

from .._rare.folder.folder import DEFAULT_THRESHOLD
from .._rare.methods.parts import PARTS
from .._rare.methods.registry import BUILT_IN_METHODS, DEFAULT_METHOD

_METHOD_NAMES = ", ".join(method.name for method in BUILT_IN_METHODS)


def _flag(default: Any, help_text: str) -> Any:
    return field(default=default, metadata={"help": help_text})


@dataclass
class RareTranslationConfig(TranslationConfig):
    # This is no ChoiceEnum, because a researcher's methods are registered after it is defined.
    rare_method: Optional[str] = _flag(
        None,
        f"how rare words are replaced: {_METHOD_NAMES}, or one that your --user-dir registers "
        f"(default: {DEFAULT_METHOD}); generation and resumed training take it from the checkpoint",
    )
    restore_rare: bool = _flag(
        False,
        "put the rare words' own translations into the output; the default, unless the model was "
        "trained with unk or by stock fairseq",
    )
    no_restore_rare: bool = _flag(False, "show the model's own output, for experiments")
    rare_glossary: Optional[str] = _flag(
        None, "terms and their translations: CSV, TSV, TBX, xlsx or ods; may be repeated"
    )
    rare_keep_source: bool = _flag(False, "leave the input's rare words as they are (no-rep)")
    rare_lookup: bool = _flag(False, "also look up the <unk> that the paper's methods leave")
    rare_full_softmax: bool = _flag(False, "search the whole vocabulary, not a shortlist")
    rare_records: Optional[str] = _flag(None, "write one JSON line a sentence to this file")
    rare_threshold: Optional[int] = _flag(
        None,
        "for a subword model, a word seen fewer times than this is rare "
        f"(default: {DEFAULT_THRESHOLD})",
    )
    rare_attention_layer: Optional[int] = _flag(
        None,
        "the Transformer decoder layer to restore by, from 0 (default: the one that agrees best "
        "with the word links)",
    )
    rare_without: str = _flag(
        "", f"parts of zero to switch off, to measure them; commas between: {', '.join(PARTS)}"
    )

    # fairseq's own flags. None may be removed: some builds refuse a checkpoint with unknown keys.
    path: Optional[str] = II("common_eval.path")
    finetune_from_model: Optional[str] = II("checkpoint.finetune_from_model")
    amp: bool = II("common.amp")
    save_dir: str = II("checkpoint.save_dir")
    input: str = II("interactive.input")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")
