"""Measure how well inline tags come through a translation. See docs/tags.md."""

import argparse
import json
import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from sacrebleu import corpus_bleu

from fairseq_rare._api.loading import load_engine
from fairseq_rare._checks.faults import FaultKind
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._engines.engine import Engine
from fairseq_rare._languages.pair import Languages
from fairseq_rare._pipeline.result import Result
from fairseq_rare._pipeline.strategies import repairing_pipeline
from fairseq_rare._pipeline.translation import Input
from fairseq_rare._text.placeholders import Placeholders
from fairseq_rare._text.protected import find_protected

TAG = re.compile(r"<[^<>]*>")
TAGGED_TERM = re.compile(r'(<g id="\d+">)(.*?)</g>')
CODES = Placeholders(patterns=(r"\bX\d+\b",))
"""The baseline's codes are protected as placeholders are, so that a lost one is tried again."""
SETS = ["glossary-de", "glossary-fr", "eurlex-de", "eurlex-fr", "salesforce-de"]
HEADER = [
    "set",
    "segments",
    "well formed",
    "same tags",
    "BLEU",
    "untagged",
    "for review",
    "exactly enclosed",
]

Translate = Callable[[list[str]], list[Result]]


@dataclass(frozen=True)
class Sample:
    sources: list[str]
    references: list[str]


def read_segments(data: Path, corpus: str, lang: str) -> list[str]:
    if corpus == "salesforce":
        with lzma.open(data / f"salesforce/ende_{lang}_dev.json.xz") as file:
            return [text for _, text in sorted(json.load(file)["text"].items())]
    with lzma.open(data / f"eurlex/dev-{corpus}.{lang}.xz", "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file]


def read_sample(data: Path, corpus: str, lang: str, size: int, odd: bool) -> Sample:
    """Return evenly spaced segments, of those that have tags and are more than figures."""
    sources, references = read_segments(data, corpus, "en"), read_segments(data, corpus, lang)
    rows = []
    for row in range(0 if odd else 1, len(sources), 2):
        if TAG.search(sources[row]) and re.search("[A-Za-z]", stripped(sources[row])):
            rows.append(row)
    size = min(size, len(rows))
    chosen = [rows[number * len(rows) // size] for number in range(size)]
    return Sample([sources[row] for row in chosen], [references[row] for row in chosen])


def stripped(segment: str) -> str:
    return TAG.sub("", segment)


def structure(segment: str) -> Counter[tuple[str, ...]] | None:
    """Return each element with its ancestors, or None if the segment is ill-formed."""

    def paths(element: ElementTree.Element, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        for child in element:
            path = (*above, f"{child.tag} {child.attrib}")
            yield path
            yield from paths(child, path)

    try:
        return Counter(paths(ElementTree.fromstring(f"<root>{segment}</root>"), ()))
    except ElementTree.ParseError:
        return None


def has_same_tags(source: str, output: str) -> bool:
    is_spelt_alike = sorted(TAG.findall(source)) == sorted(TAG.findall(output))
    return is_spelt_alike and structure(source) == structure(output)


def exactly_enclosed(outputs: Sequence[str], references: Sequence[str]) -> str:
    """Of the pairs whose reference words are in the output, count those that hold just them."""
    exact = total = 0
    for output, reference in zip(outputs, references, strict=True):
        for tag, words in TAGGED_TERM.findall(reference):
            if re.search(rf"(?<!\w){re.escape(words)}(?!\w)", stripped(output)):
                total += 1
                exact += f"{tag}{words}</g>" in output
    return f"{exact}/{total} = {100 * exact / max(total, 1):.1f}%"


def translate_with_codes(translate: Translate, sources: list[str]) -> list[Result]:
    """This is the baseline: a code for each tag, which the model must copy."""
    coded_sources, tags_by_source = [], []
    for source in sources:
        tags = {}
        for number, span in reversed(list(enumerate(find_protected(source), 1))):
            if TAG.fullmatch(span.text):
                tags[f"X{number}"] = span.text
                source = f"{source[: span.start]} X{number} {source[span.end :]}"
        coded_sources.append(" ".join(source.split()))
        tags_by_source.append(tags)

    results = []
    for result, tags in zip(translate(coded_sources), tags_by_source, strict=True):
        text = "".join(tags.get(part, part) for part in re.split(r"(X\d+)", result.text))
        # The model often joins a code to its word with a hyphen, which is not held against it.
        text = re.sub(r"(<g [^>]*>)[- ]+|[- ]+(</g>)", r"\1\2", text)
        results.append(replace(result, text=text))
    return results


def bleu(results: Sequence[Result], sample: Sample) -> str:
    outputs = [stripped(result.text) for result in results]
    references = [stripped(reference) for reference in sample.references]
    return f"{corpus_bleu(outputs, [references]).score:.1f}"


def has_a_guess(result: Result) -> bool:
    return any(fault.kind is FaultKind.TAG and not fault.certain for fault in result.faults)


def measure(engine: Engine, corpus: str, lang: str, sample: Sample) -> list[list[str]]:
    """Return the table's rows for one set."""
    pipeline = repairing_pipeline(engine, Languages("en", lang))

    def translate(texts: list[str]) -> list[Result]:
        return pipeline.translate([Input(text, placeholders=CODES) for text in texts])

    untagged_bleu = bleu(translate([stripped(source) for source in sample.sources]), sample)
    systems = {f"{corpus}-{lang}": translate(sample.sources)}
    if corpus == "glossary":
        systems["  codes alone"] = translate_with_codes(translate, sample.sources)

    rows = []
    for system, results in systems.items():
        outputs = [result.text for result in results]
        well_formed = sum(structure(output) is not None for output in outputs)
        same_tags = sum(map(has_same_tags, sample.sources, outputs))
        guesses = sum(map(has_a_guess, results))
        enclosed = exactly_enclosed(outputs, sample.references) if corpus == "glossary" else ""
        row = [system, len(outputs), well_formed, same_tags, bleu(results, sample), untagged_bleu]
        rows.append([str(cell) for cell in (*row, guesses, enclosed)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--sample", type=int, default=200, help="segments of each set")
    parser.add_argument("--odd", action="store_true", help="the lines for tuning")
    args = parser.parse_args()
    rows = [HEADER]
    for name in args.sets:
        corpus, lang = name.split("-")
        sample = read_sample(args.data, corpus, lang, args.sample, args.odd)
        rows += measure(load_engine(args.model, "en", lang), corpus, lang, sample)
    print(format_table(rows))


if __name__ == "__main__":
    main()
