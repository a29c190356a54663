"""Read the public test sets that give terms with each sentence."""

import html
import json
import lzma
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sacremoses import MosesDetokenizer


@dataclass(frozen=True)
class Line:
    source: str
    reference: str
    terms: dict[str, list[str]]
    """Each term of the source, with the translations that it may have."""


def read_wmt25(folder: Path, lang: str = "de") -> list[Line]:
    lines = []
    for text in (folder / f"full_data.en{lang}.jsonl").read_text("utf-8").splitlines():
        row = json.loads(text)
        terms = {term: [target] for term, target in row["proper"].items()}
        lines.append(Line(row["en"], row[lang], terms))
    return lines


def read_iate(folder: Path) -> list[Line]:
    sources, references = (
        lzma.decompress((folder / f"newstest2017.{lang}.xz").read_bytes()).decode().split("\n")
        for lang in ("en", "de")
    )
    lines = []
    for row in (folder / "iate.414.terminology.tsv").read_text("utf-8").splitlines():
        _, number, *cells = filter(None, map(str.strip, row.split("\t")))
        terms = {term: [target] for term, target in zip(cells[::2], cells[1::2], strict=True)}
        lines.append(Line(sources[int(number) - 1], references[int(number) - 1], terms))
    return lines


def read_tico19(folder: Path) -> list[Line]:
    """The files are tokenised, and the model reads raw text."""
    detokenizers = {lang: MosesDetokenizer(lang) for lang in ("en", "fr")}

    def raw(marked: str, lang: str) -> str:
        text = html.unescape(re.sub(r"</?term[^>]*>", "", marked))
        return str(detokenizers[lang].detokenize(re.sub(r"(?<=\w) ' ", "' ", text).split()))

    sources, references = (
        re.findall(r"<seg [^>]*>(.*)</seg>", (folder / f"dev.en-fr.{lang}.sgm").read_text("utf-8"))
        for lang in ("en", "fr")
    )
    lines = []
    for source, reference in zip(sources, references, strict=True):
        terms = {
            raw(term, "en"): [raw(target, "fr") for target in targets.split("|")]
            for targets, term in re.findall(r'<term [^>]*tgt="([^"]*)">(.*?)</term>', source)
        }
        lines.append(Line(raw(source, "en"), raw(reference, "fr"), terms))
    return lines


SETS: dict[str, tuple[Callable[[Path], list[Line]], str]] = {
    "wmt25": (read_wmt25, "de"),
    "iate": (read_iate, "de"),
    "tico19": (read_tico19, "fr"),
}
"""Each set's reader and target language."""
