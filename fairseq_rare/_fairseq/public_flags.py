"""Work out the flags that a checkpoint runs under, from what it stores and what lies beside it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._engines.language_tags import Side, choose_language, is_one_language
from .._engines.model_files import BPE_CODES, only_file
from .._errors import RareError, UsageError
from .._files.lines import read_lines

PLAIN = "translation"
MULTILINGUAL = "translation_multi_simple_epoch"
MBART = "translation_from_pretrained_bart"
TASKS = (PLAIN, MULTILINGUAL, MBART)

_FILE_FLAGS = (
    "bpe_codes sentencepiece_model lang_dict fixed_dictionary source_dict target_dict".split()
)
_TAG_FLAGS = (
    "langs lang_pairs encoder_langtok decoder_langtok lang_tok_style lang_tok_replacing_bos_eos "
    "langtoks_specs"
).split()
_POSITION_FLAGS = "max_source_positions max_target_positions".split()
_MOSES_FLAGS = ["moses_no_dash_splits", "moses_no_escape"]
_OTHER_FLAGS = (
    "task tokenizer bpe bpe_separator lenpen unkpen min_len max_len_a max_len_b "
    "no_repeat_ngram_size cpu fp16 batch_size max_tokens"
).split()
OPTIONS = frozenset([*_FILE_FLAGS, *_TAG_FLAGS, *_POSITION_FLAGS, *_MOSES_FLAGS, *_OTHER_FLAGS])
"""The engine honours these flags of `fairseq-interactive`."""
_KEPT_FROM_TRAINING = {
    PLAIN: _POSITION_FLAGS,
    MULTILINGUAL: [*_POSITION_FLAGS, *_TAG_FLAGS],
    MBART: [*_POSITION_FLAGS, "langs"],
}
"""Under each task, these flags keep the values that the checkpoint stores."""

_SENTENCEPIECE_FILES = ("sentencepiece.bpe.model", "*.model")
_SHARED_DICTIONARIES = ("model_dict*.txt", "dictionary.txt", "dict.txt")


@dataclass(frozen=True)
class FlagFinder:
    name: str
    """This is what errors call the model."""
    folders: Sequence[Path]
    """Files are looked for in these, in order."""
    stored: Mapping[str, Any]
    """These are the flags that the checkpoint was trained with."""
    options: Mapping[str, Any]
    """These are the user's flags, which win. One that is None or False is left off."""

    def flags(self, source_lang: str, target_lang: str) -> dict[str, Any]:
        """Return all the flags to run under. Among them, `data` is the dictionaries' folder."""
        task = self._task()
        flags = {key: self.stored.get(key) for key in _KEPT_FROM_TRAINING[task]}
        flags.update(self.options, task=task)
        for key in _FILE_FLAGS:
            if self.options.get(key):
                flags[key] = self._file(key)
        if task == MULTILINGUAL:
            flags.update(self._multilingual_flags(flags, source_lang, target_lang))
        else:
            flags["source_lang"] = self._language("source_lang", "from", source_lang)
            flags["target_lang"] = self._language("target_lang", "into", target_lang)
        flags["data"] = self._dictionary_folder(flags)
        flags.update(self._subword_flags())
        return flags

    def _setting(self, key: str) -> Any:
        return self.options.get(key, self.stored.get(key))

    def _task(self) -> str:
        task = self._setting("task")
        if task in TASKS:
            return str(task)
        remedy = f"the tasks that can be run are {', '.join(TASKS)}"
        if task == "rare_translation":
            remedy = "give its prepared folder with --data DIR"
        raise RareError(f"{self.name}: was trained under the task {task}; {remedy}")

    def _find(self, *patterns: str) -> Path | None:
        for folder in self.folders:
            for pattern in patterns:
                if found := only_file(folder, pattern):
                    return found
        return None

    def _file(self, key: str, *patterns: str) -> Path | None:
        """Find the file for a flag: the user's, the one of its stored name, or one by pattern."""
        if given := self.options.get(key):
            for path in (Path(given), *(folder / given for folder in self.folders)):
                if path.is_file():
                    return path
            raise RareError(f"{given}: no such file; correct the option {key}")
        # A stored path is one on the trainer's machine, so only its name is of use.
        name = Path(str(self.stored.get(key) or "")).name
        for folder in self.folders:
            # Unlike Path.is_file, this does not fail on a list of pairs that is too long a name.
            if os.path.isfile(folder / name):
                return folder / name
        return self._find(*patterns)

    def _language(self, key: str, side: Side, code: str) -> str:
        """Return the model's own name for one side's language, which its dictionary bears."""
        if trained := self.stored.get(key):
            if is_one_language(trained):
                choose_language(self.name, side, code, [trained])
            return str(trained)
        named = set()
        for folder in self.folders:
            for path in folder.glob("dict.*.txt"):
                named.add(path.stem.removeprefix("dict."))
        if not named:
            return code
        return choose_language(self.name, side, code, named)

    def _multilingual_flags(
        self, flags: dict[str, Any], source_lang: str, target_lang: str
    ) -> dict[str, Any]:
        found: dict[str, Any] = {
            "source_dict": self._file("source_dict"),
            "target_dict": self._file("target_dict"),
        }
        if self.options.get("lang_dict") or not flags["langs"]:
            found["langs"] = None
            found["lang_dict"] = self._file("lang_dict")
            if not found["lang_dict"] and (name := self._setting("lang_dict")):
                raise self._lacks(f"list of languages, {Path(name).name}")

        pairs = self._pairs()
        found["lang_pairs"] = ["-".join(pair) for pair in pairs]
        # Any of its sources goes with any of its targets: M2M-100 was trained on few of its pairs.
        sources = {source for source, _ in pairs}
        targets = {target for _, target in pairs}
        found["source_lang"] = choose_language(self.name, "from", source_lang, sources)
        found["target_lang"] = choose_language(self.name, "into", target_lang, targets)

        own_dictionary = found["source_dict"] or self._find(f"dict.{found['source_lang']}.txt")
        if self._setting("fixed_dictionary") or not own_dictionary:
            found["fixed_dictionary"] = self._file("fixed_dictionary", *_SHARED_DICTIONARIES)
        return found

    def _pairs(self) -> list[list[str]]:
        """Read `--lang-pairs`, which is pairs with commas between them, or a file of those."""
        listed = self._setting("lang_pairs")
        if not listed or Path(str(listed)).suffix:
            path = self._file("lang_pairs", "language_pairs*.txt")
            listed = ",".join(read_lines(path)) if path else ""
        if isinstance(listed, str):
            listed = listed.split(",")
        pairs = [pair.strip().split("-") for pair in listed if pair.strip()]
        if not pairs or any(len(pair) != 2 for pair in pairs):
            raise self._lacks("language_pairs.txt, with pairs such as en-de,en-fr")
        return pairs

    def _dictionary_folder(self, flags: dict[str, Any]) -> Path:
        names = []
        for side in ("source", "target"):
            if not (flags.get("fixed_dictionary") or flags.get(f"{side}_dict")):
                language = flags[f"{side}_lang"]
                names.append(f"dict.{language}.txt")
        for folder in self.folders:
            if all((folder / name).is_file() for name in names):
                return folder
        raise self._lacks(f"dictionaries, {' and '.join(names)}")

    def _subword_flags(self) -> dict[str, Any]:
        bpe = self._setting("bpe")
        if bpe is None and "bpe" not in self.options:
            bpe = self._bpe_of_files()
        found = {"bpe": bpe, "tokenizer": self._setting("tokenizer")}
        if bpe == "sentencepiece":
            found["sentencepiece_model"] = self._file("sentencepiece_model", *_SENTENCEPIECE_FILES)
            if found["sentencepiece_model"] is None:
                raise self._lacks("sentencepiece model")
        elif bpe in ("fastbpe", "subword_nmt"):
            found["bpe_codes"] = self._file("bpe_codes", *BPE_CODES)
            if found["bpe_codes"] is None:
                raise self._lacks("bpecodes")
        elif bpe:
            raise UsageError(f"{self.name}: bpe must be sentencepiece, fastbpe or subword_nmt")
        if found["tokenizer"] == "moses":
            for key in _MOSES_FLAGS:
                found[key] = self._setting(key)
        return found

    def _bpe_of_files(self) -> str | None:
        """Tell from the files beside a checkpoint which kind of subwords it reads, if any."""
        if codes := self._file("bpe_codes", *BPE_CODES):
            first_merge = next(iter(read_lines(codes)), "")
            has_count = first_merge.strip().count(" ") == 2
            return "fastbpe" if has_count else "subword_nmt"
        if self._file("sentencepiece_model", *_SENTENCEPIECE_FILES):
            return "sentencepiece"
        return None

    def _lacks(self, what: str) -> RareError:
        return RareError(
            f"{self.name}: cannot find its {what}; copy what is missing into the checkpoint's "
            "folder, or give the folder that holds it with --data"
        )
