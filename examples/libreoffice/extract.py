"""Pair LibreOffice's Chinese help with its English help: extract.py HELP_FOLDER OUTPUT_FOLDER.

Writes raw text to {train,valid,test}.{zh,en}. A page goes to one split as a whole. The text is by
LibreOffice's contributors, under MPL-2.0 with some Apache-2.0 material.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lxml import html

HELD_OUT = 1000
"""The validation set and the test set each get this many pairs."""
CHINESE = re.compile("[\u4e00-\u9fff]")


def paragraphs(page: Path) -> dict[str, str]:
    """Return a page's texts by id, without those that switch by operating system."""
    tree = html.fromstring(page.read_text(encoding="utf-8"))
    found = tree.xpath(
        "//*[@id='DisplayArea']//*[self::p or self::h1 or self::h2 or self::h3 or self::h4]"
        "[@id][not(.//*[@hidden])]"
    )
    return {element.get("id"): " ".join(element.text_content().split()) for element in found}


def pages(help_folder: Path) -> Iterator[list[tuple[str, str]]]:
    """Yield the translated pairs of each page, leaving out any text that has come before."""
    seen: set[str] = set()
    for page in sorted((help_folder / "zh-CN/text").rglob("*.html")):
        original = help_folder / "en-US" / page.relative_to(help_folder / "zh-CN")
        english = paragraphs(original) if original.exists() else {}
        pairs = []
        for key, zh in paragraphs(page).items():
            en = english.get(key, "")
            if CHINESE.search(zh) and 2 <= len(en.split()) <= 50 and seen.isdisjoint((zh, en)):
                seen.update((zh, en))
                pairs.append((zh, en))
        yield pairs


def main(help_folder: Path, output: Path) -> None:
    shuffled = list(pages(help_folder))
    random.Random(1).shuffle(shuffled)
    splits: dict[str, list[tuple[str, str]]] = {"test": [], "valid": [], "train": []}
    for pairs in shuffled:
        if len(splits["test"]) + len(pairs) <= HELD_OUT:
            splits["test"] += pairs
        elif len(splits["valid"]) + len(pairs) <= HELD_OUT:
            splits["valid"] += pairs
        else:
            splits["train"] += pairs
    if not splits["train"]:
        sys.exit(f"{help_folder}: has no pages in both zh-CN and en-US")
    for split, pairs in splits.items():
        for lang, lines in zip(("zh", "en"), zip(*pairs, strict=True), strict=True):
            text = "".join(line + "\n" for line in lines)
            (output / f"{split}.{lang}").write_text(text, encoding="utf-8")
        print(f"{split}: {len(pairs):,} pairs", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
