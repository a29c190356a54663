"""What a translation memory adds to a model. See docs/memories.md.

    memory.py MODEL SOURCE_LANG TARGET_LANG --memory FILE --test PAIRS.tsv [--write FOLDER]

The test file has a source, a tab and a translation on each line. Both sides are scored with their
tags removed, each placeholder as one token, and all quotation marks alike, since a placeholder's
many tokens would inflate the scores. *Same* is the share of lines equal to the translator's.
"""

import argparse
import re
import time
from pathlib import Path

import sacrebleu

import fairseq_rare
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._files.lines import read_lines


def normalised(text: str) -> str:
    text = re.sub(r"<[^<>]*>", "", text)
    text = re.sub(r"%(?:\(\w+\))?[sdr]|\{\w*\}", "X", text)
    return re.sub('["„“”‚‘’«»]', "'", text)


def scores(translations: list[str], references: list[str]) -> list[str]:
    """Return chrF, BLEU and the share of lines that are the same as their references."""
    texts, wanted = list(map(normalised, translations)), list(map(normalised, references))
    same = sum(text == reference for text, reference in zip(texts, wanted, strict=True))
    return [
        f"{sacrebleu.corpus_chrf(texts, [wanted]).score:.1f}",
        f"{sacrebleu.corpus_bleu(texts, [wanted]).score:.2f}",
        f"{same / len(texts):.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "source_lang", "target_lang"):
        parser.add_argument(name)
    parser.add_argument("--memory", type=Path, required=True)
    parser.add_argument("--test", type=Path, required=True)
    parser.add_argument("--write", type=Path, help="write each system's translations here")
    args = parser.parse_args()
    pairs = [line.split("\t") for line in read_lines(args.test)]
    sources, references = [pair[0] for pair in pairs], [pair[1] for pair in pairs]

    rows = [["system", "chrF", "BLEU", "same", "reused", "CPU seconds", "to align"]]
    for name, memory in (("no memory", None), ("memory", args.memory)):
        translator = fairseq_rare.from_pretrained(
            args.model, source_lang=args.source_lang, target_lang=args.target_lang
        )
        start = time.process_time()
        translator.translate("This sentence makes the memory align itself.", memory=memory)
        ready = time.process_time()
        found = translator.translate_with_records(sources, memory=memory)
        seconds = [f"{time.process_time() - ready:.1f}", f"{ready - start:.1f}"]
        texts = [each.text for each in found]
        reused = sum(each.record["match"] is not None for each in found)
        rows.append([name, *scores(texts, references), str(reused), *seconds])
        if args.write:
            args.write.mkdir(parents=True, exist_ok=True)
            (args.write / f"{name}.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
    print(format_table(rows))


if __name__ == "__main__":
    main()
