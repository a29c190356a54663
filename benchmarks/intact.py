"""A model alone and through fairseq-rare, on ordinary text and on messages with placeholders.

    intact.py MODEL SOURCE_LANG TARGET_LANG [--data DIR] --text SOURCE REFERENCE
    intact.py MODEL SOURCE_LANG TARGET_LANG [--data DIR] --catalogues F.po [F.po …]

Placeholders and tags are counted by a pattern of this file's own, not by the product's. Each is
scored as one token, since its many pieces would inflate BLEU.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import polib
import sacrebleu

import fairseq_rare
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._files.lines import read_lines

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdr]|\{\w*\}|<(?!unk>)/?\w+[^<>]*>")


def messages(paths: list[Path]) -> list[tuple[str, str]]:
    pairs = []
    for entry in (entry for path in paths for entry in polib.pofile(str(path))):
        if entry.msgid_plural:
            pairs += zip(
                [entry.msgid, entry.msgid_plural], entry.msgstr_plural.values(), strict=False
            )
        else:
            pairs.append((entry.msgid, entry.msgstr))
    return pairs


def row(
    name: str, found: list[fairseq_rare.Translation], pairs: list[tuple[str, str]]
) -> list[object]:
    texts = [t.text for t in found]
    intact = sum(
        Counter(PLACEHOLDER.findall(source)) == Counter(PLACEHOLDER.findall(text))
        for (source, _), text in zip(pairs, texts, strict=True)
    )
    forced = sum(any("by force" in reason for reason in t.review) for t in found)
    texts = [PLACEHOLDER.sub(" X ", text) for text in texts]
    references = [[PLACEHOLDER.sub(" X ", reference) for _, reference in pairs]]
    return [
        name,
        len(pairs),
        f"{sacrebleu.corpus_bleu(texts, references).score:.2f}",
        f"{sacrebleu.corpus_chrf(texts, references, word_order=2).score:.2f}",
        intact,
        forced,
        sum(bool(t.review) for t in found),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "source_lang", "target_lang"):
        parser.add_argument(name)
    parser.add_argument("--data", default=".")
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("--text", type=Path, nargs=2)
    given.add_argument("--catalogues", type=Path, nargs="+")
    parser.add_argument("--differences", type=Path, help="write the lines that we changed here")
    args = parser.parse_args()
    if args.text:
        pairs = list(zip(*map(read_lines, args.text), strict=True))
    else:
        pairs = messages(args.catalogues)
    languages = {"source_lang": args.source_lang, "target_lang": args.target_lang}
    systems = {
        name: fairseq_rare.from_pretrained(
            args.model, data_name_or_path=args.data, restore_rare=restore, **languages
        ).translate_with_records([source for source, _ in pairs])
        for name, restore in (("the model alone", False), ("fairseq-rare", True))
    }
    rows = [row(name, found, pairs) for name, found in systems.items()]
    if having := [k for k, (source, _) in enumerate(pairs) if PLACEHOLDER.search(source)]:
        rows += [
            row(
                f"{name}, with placeholders", [found[k] for k in having], [pairs[k] for k in having]
            )
            for name, found in systems.items()
        ]
    print(format_table([["", "lines", "BLEU", "chrF++", "intact", "forced", "to review"], *rows]))
    changed = [(a, b) for a, b in zip(*systems.values(), strict=True) if a.text != b.text]
    print(f"\n{len(changed)} lines differ.")
    if args.differences:
        blocks = (f"{b.record['input']}\n{a.text}\n{b.text}\n{b.review}\n" for a, b in changed)
        args.differences.write_text("\n".join(blocks), encoding="utf-8")


if __name__ == "__main__":
    main()
