"""What `prepare` is asked to do."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class SideSettings:
    lang: str
    nwords: int = 30_000
    dictionary: Path | None = None
    mono: Path | None = None
    vectors: Path | None = None
    forward_lm: Path | None = None
    backward_lm: Path | None = None


@dataclass(frozen=True)
class Settings:
    source: SideSettings
    target: SideSettings
    destdir: Path
    trainpref: str
    validprefs: list[str] = field(default_factory=list)
    testprefs: list[str] = field(default_factory=list)
    alignments: Path | None = None
    lexicon: Path | None = None
    lexicon_format: str = "pairs"
    subwords: str | None = None
    subword_model: Path | None = None
    max_words: int = 50
    lm_order: int = 3
    skip_bi_lm: bool = False
    workers: int = 1
    seed: int = 1
