"""What `prepare` is asked to do."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class SideSettings:
    """The settings and the user's own files for one language."""

    lang: str
    nwords: int | None = None
    """The vocabulary's size counts fairseq's four symbols. Below 1 it means no limit."""
    threshold: int | None = None
    """A word that is seen less often is left out. With neither limit, `prepare` chooses."""
    dictionary: Path | None = None
    mono: Path | None = None
    vectors: Path | None = None
    forward_lm: Path | None = None
    backward_lm: Path | None = None


@dataclass(frozen=True)
class VectorSettings:
    """How word2vec is trained. The first three defaults are the paper's (§4.1)."""

    size: int = 100
    window: int = 5
    min_count: int = 5
    sample_words: int = 5_000_000
    """A longer text is sampled down to this, and topped up with the contexts of rarer words."""


@dataclass(frozen=True)
class Settings:
    """All of `prepare`'s flags. docs/prepare.md explains each."""

    source: SideSettings
    target: SideSettings
    destdir: Path
    trainpref: str
    validprefs: list[str] = field(default_factory=list)
    testprefs: list[str] = field(default_factory=list)
    joined_dictionary: bool = False
    shards: int = 1
    alignments: Path | None = None
    lexicon: Path | None = None
    lexicon_format: str = "pairs"
    subwords: str | None = None
    subword_model: Path | None = None
    max_words: int = 50
    vectors: VectorSettings = VectorSettings()
    neighbours: int = 10
    """This is the paper's N: how many known words are candidates for a rare one (§3.2)."""
    lm_order: int = 3
    lm_sample_words: int = 20_000_000
    aligner_sample_words: int = 4_000_000
    """This counts the words of both sides together."""
    skip_bi_lm: bool = False
    workers: int | None = None
    """None stands for every core, unless the corpus is too small to gain from that."""
    seed: int = 1

    @property
    def sides(self) -> dict[str, SideSettings]:
        """The two sides are listed by the names that the folder gives them."""
        return {"source": self.source, "target": self.target}
