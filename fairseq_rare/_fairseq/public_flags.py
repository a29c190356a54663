"""Work out the flags that a checkpoint runs under, from what it stores and what lies beside it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._engines.language_tags import choose_language, is_one_language
from .._errors import RareError, UsageError
from .._files.lines import read_lines

PLAIN, MULTILINGUAL, MBART = TASKS = (
    "translation",
    "translation_multi_simple_epoch",
    "translation_from_pretrained_bart",
)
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
"""The flags of `fairseq-interactive` that the engine honours."""

_SENTENCEPIECE_FILES = ("sentencepiece.bpe.model", "*.model")
_CODES_FILES = ("bpecodes", "code", "codes", "bpe.codes")
_SHARED_DICTIONARIES = ("model_dict*.txt", "dictionary.txt", "dict.txt")


@dataclass(frozen=True)
class FlagFinder:
    name: str
    folders: Sequence[Path]
    """Where to look for files, in order."""
    stored: Mapping[str, Any]
    options: Mapping[str, Any]
    """The user's flags, which win. One that is None or False is left off."""

    def flags(self, source_lang: str, target_lang: str) -> dict[str, Any]:
        """With `data`, the folder of the dictionaries."""
        task = self._setting("task")
        if task not in TASKS:
            raise RareError(
                f"{self.name}: was trained under the task {task}; "
                + (
                    "give its prepared folder with --data DIR"
                    if task == "rare_translation"
                    else f"the tasks that can be run are {', '.join(TASKS)}"
                )
            )
        kept = _POSITION_FLAGS + {PLAIN: [], MULTILINGUAL: _TAG_FLAGS, MBART: ["langs"]}[task]
        flags = {key: self.stored.get(key) for key in kept} | dict(self.options, task=task)
        flags |= {key: self._file(key) for key in _FILE_FLAGS if self.options.get(key)}
        if task == MULTILINGUAL:
            flags |= self._multilingual(flags, source_lang, target_lang)
        else:
            flags["source_lang"] = self._language("source_lang", "from", source_lang)
            flags["target_lang"] = self._language("target_lang", "into", target_lang)
        flags["data"] = self._data(flags)
        return flags | self._subwords()

    def _setting(self, key: str) -> Any:
        return self.options.get(key, self.stored.get(key))

    def _find(self, *patterns: str) -> Path | None:
        for folder in self.folders:
            for pattern in patterns:
                found = sorted(path for path in folder.glob(pattern) if path.is_file())
                if len(found) > 1:
                    raise RareError(
                        f"{folder}: holds both {found[0].name} and {found[1].name}; "
                        "keep only the model's own there"
                    )
                if found:
                    return found[0]
        return None

    def _file(self, key: str, *patterns: str) -> Path | None:
        """A stored path is one on the trainer's machine, so only its name is of use."""
        if given := self.options.get(key):
            for path in (Path(given), *(folder / given for folder in self.folders)):
                if path.is_file():
                    return path
            raise RareError(f"{given}: no such file; correct the option {key}")
        name = Path(str(self.stored.get(key) or "")).name
        beside = [folder / name for folder in self.folders if os.path.isfile(folder / name)]
        return beside[0] if beside else self._find(*patterns)

    def _language(self, key: str, side: str, code: str) -> str:
        if trained := self.stored.get(key):
            if is_one_language(trained):
                choose_language(self.name, side, code, [trained])
            return str(trained)
        named = {path.name[5:-4] for folder in self.folders for path in folder.glob("dict.*.txt")}
        return choose_language(self.name, side, code, named) if named else code

    def _multilingual(self, flags: dict[str, Any], source: str, target: str) -> dict[str, Any]:
        found: dict[str, Any] = {key: self._file(key) for key in ("source_dict", "target_dict")}
        if self.options.get("lang_dict") or not flags["langs"]:
            found |= {"langs": None, "lang_dict": self._file("lang_dict")}
            if not found["lang_dict"] and (name := self._setting("lang_dict")):
                raise self._lacks(f"list of languages, {Path(name).name}")
        sides = self._pairs()
        # Any of its sources goes with any of its targets: M2M-100 was trained on few of its pairs.
        source = choose_language(self.name, "from", source, {side[0] for side in sides})
        target = choose_language(self.name, "into", target, {side[1] for side in sides})
        has_own = found["source_dict"] or self._find(f"dict.{source}.txt")
        if self._setting("fixed_dictionary") or not has_own:
            found["fixed_dictionary"] = self._file("fixed_dictionary", *_SHARED_DICTIONARIES)
        pairs = ["-".join(side) for side in sides]
        return found | {"lang_pairs": pairs, "source_lang": source, "target_lang": target}

    def _pairs(self) -> list[list[str]]:
        """`--lang-pairs` is the pairs with commas between them, or a file that holds them."""
        pairs = self._setting("lang_pairs")
        if not pairs or Path(str(pairs)).suffix:
            path = self._file("lang_pairs", "language_pairs*.txt")
            pairs = ",".join(read_lines(path)) if path else ""
        listed = pairs.split(",") if isinstance(pairs, str) else pairs
        sides = [pair.strip().split("-") for pair in listed if pair.strip()]
        if not sides or any(len(side) != 2 for side in sides):
            raise self._lacks("language_pairs.txt, with pairs such as en-de,en-fr")
        return sides

    def _data(self, flags: dict[str, Any]) -> Path:
        names = [
            f"dict.{flags[f'{side}_lang']}.txt"
            for side in ("source", "target")
            if not (flags.get("fixed_dictionary") or flags.get(f"{side}_dict"))
        ]
        for folder in self.folders:
            if all((folder / name).is_file() for name in names):
                return folder
        raise self._lacks(f"dictionaries, {' and '.join(names)}")

    def _subwords(self) -> dict[str, Any]:
        bpe = self._setting("bpe")
        found: dict[str, Any] = {"bpe": bpe}
        if bpe is None and "bpe" not in self.options:
            if codes := self._file("bpe_codes", *_CODES_FILES):
                has_counts = next(iter(read_lines(codes)), "").strip().count(" ") == 2
                bpe = found["bpe"] = "fastbpe" if has_counts else "subword_nmt"
            elif self._file("sentencepiece_model", *_SENTENCEPIECE_FILES):
                bpe = found["bpe"] = "sentencepiece"
        if bpe == "sentencepiece":
            found["sentencepiece_model"] = self._file("sentencepiece_model", *_SENTENCEPIECE_FILES)
        elif bpe in ("fastbpe", "subword_nmt"):
            found["bpe_codes"] = self._file("bpe_codes", *_CODES_FILES)
        elif bpe:
            raise UsageError(f"{self.name}: bpe must be sentencepiece, fastbpe or subword_nmt")
        if bpe and None in found.values():
            raise self._lacks("sentencepiece model" if bpe == "sentencepiece" else "bpecodes")
        found["tokenizer"] = self._setting("tokenizer")
        if found["tokenizer"] == "moses":
            found |= {key: self._setting(key) for key in _MOSES_FLAGS}
        return found

    def _lacks(self, what: str) -> RareError:
        return RareError(
            f"{self.name}: cannot find its {what}; copy what is missing into the checkpoint's "
            "folder, or give the folder that holds it with --data"
        )
