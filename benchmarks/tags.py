"""Inline tags: tags.py DATA MODEL [--sample N] [--odd]. See docs/tags.md."""

import argparse
import json
import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from sacrebleu import corpus_bleu

from fairseq_rare._api.loading import load_engine
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._engines.engine import Engine
from fairseq_rare._languages.pair import Languages
from fairseq_rare._pipeline.result import Result
from fairseq_rare._pipeline.strategies import repairing_pipeline
from fairseq_rare._pipeline.translation import Input
from fairseq_rare._text.protected import find_protected

TAG = re.compile(r"<[^<>]*>")
TERM = re.compile(r'(<g id="\d+">)(.*?)</g>')
SETS = ["glossary-de", "glossary-fr", "eurlex-de", "eurlex-fr", "salesforce-de"]
HEADER = ["set", "segments", "well formed", "same tags", "BLEU", "untagged", "for review"]


def read(data: Path, name: str, lang: str) -> list[str]:
    if name == "salesforce":
        with lzma.open(data / f"salesforce/ende_{lang}_dev.json.xz") as file:
            return [text for _, text in sorted(json.load(file)["text"].items())]
    with lzma.open(data / f"eurlex/dev-{name}.{lang}.xz", "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file]


def sample(data: Path, name: str, lang: str, size: int, odd: bool) -> list[tuple[str, str]]:
    """Evenly spaced, from the segments that have tags and are more than a table's figures."""
    lines = list(zip(read(data, name, "en"), read(data, name, lang), strict=True))[not odd :: 2]
    tagged = [(s, r) for s, r in lines if TAG.search(s) and re.search("[A-Za-z]", stripped(s))]
    size = min(size, len(tagged))
    return [tagged[k * len(tagged) // size] for k in range(size)]


def stripped(segment: str) -> str:
    return TAG.sub("", segment)


def structure(segment: str) -> Counter[tuple[str, ...]] | None:
    """Each element with its ancestors; None if the segment is ill-formed."""

    def paths(element: ElementTree.Element, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        for child in element:
            yield (path := (*above, f"{child.tag} {child.attrib}"))
            yield from paths(child, path)

    try:
        return Counter(paths(ElementTree.fromstring(f"<root>{segment}</root>"), ()))
    except ElementTree.ParseError:
        return None


def same_tags(source: str, output: str) -> bool:
    spelt = sorted(TAG.findall(source)) == sorted(TAG.findall(output))
    return spelt and structure(source) == structure(output)


def enclosed(outputs: Sequence[str], references: Sequence[str]) -> str:
    """Of the pairs whose reference words are in the output, those that enclose exactly them."""
    exact = [
        f"{tag}{words}</g>" in output
        for output, reference in zip(outputs, references, strict=True)
        for tag, words in TERM.findall(reference)
        if re.search(rf"(?<!\w){re.escape(words)}(?!\w)", stripped(output))
    ]
    return f"{sum(exact)}/{len(exact)} = {100 * sum(exact) / max(len(exact), 1):.1f}%"


def with_codes(translate: Callable[[list[str]], list[Result]], sources: list[str]) -> list[Result]:
    """The baseline: a code for each tag, and nothing to mend a code that is lost."""
    codes = [
        {f"X{k}": span for k, span in enumerate(find_protected(s), 1) if TAG.fullmatch(span.text)}
        for s in sources
    ]
    coded = list(sources)
    for row, own in enumerate(codes):
        for code, span in reversed(own.items()):
            coded[row] = f"{coded[row][: span.start]} {code} {coded[row][span.end :]}"
    results = translate([" ".join(text.split()) for text in coded])
    for row, own in enumerate(codes):
        parts = re.split(r"(X\d+)", results[row].text)
        text = "".join(own[part].text if part in own else part for part in parts)
        # The model often joins a code to its word with a hyphen, which is not held against it.
        text = re.sub(r"(<g [^>]*>)[- ]+|[- ]+(</g>)", r"\1\2", text)
        results[row] = replace(results[row], text=text)
    return results


def measure(engine: Engine, name: str, lang: str, lines: list[tuple[str, str]]) -> list[list[str]]:
    pipeline = repairing_pipeline(engine, Languages("en", lang))

    def translate(texts: list[str]) -> list[Result]:
        return pipeline.translate([Input(text) for text in texts])

    def bleu(results: list[Result]) -> str:
        outputs = [stripped(result.text) for result in results]
        return f"{corpus_bleu(outputs, [list(map(stripped, references))]).score:.1f}"

    sources, references = [line[0] for line in lines], [line[1] for line in lines]
    untagged = bleu(translate(list(map(stripped, sources))))
    systems = {f"{name}-{lang}": translate(sources)}
    if name == "glossary":
        systems["  codes alone"] = with_codes(translate, sources)
    rows = []
    for system, results in systems.items():
        outputs = [result.text for result in results]
        counts = [
            len(lines),
            sum(structure(output) is not None for output in outputs),
            sum(map(same_tags, sources, outputs)),
        ]
        review = sum(any("the place of" in why for why in result.review) for result in results)
        exact = enclosed(outputs, references) if name == "glossary" else ""
        rows.append([system, *map(str, counts), bleu(results), untagged, str(review), exact])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--sample", type=int, default=200, help="segments of each set")
    parser.add_argument("--odd", action="store_true", help="the lines for tuning")
    args = parser.parse_args()
    engines = {lang: load_engine(args.model, "en", lang) for lang in ("de", "fr")}
    rows = [[*HEADER, "exactly enclosed"]]
    for name, lang in (each.split("-") for each in SETS):
        lines = sample(args.data, name, lang, args.sample, args.odd)
        rows += measure(engines[lang], name, lang, lines)
    print(format_table(rows))


if __name__ == "__main__":
    main()
