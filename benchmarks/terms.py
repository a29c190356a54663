"""Terms in t5-small's translations, beside what users do today. See docs/glossaries.md."""

import argparse
import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import sacrebleu
import simplemma
from term_sets import SETS, Line

import fairseq_rare
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._languages.morphology import morphology_of

Output = tuple[str, bool]
"""A translation, and whether it was marked for review because of a term."""

LANGUAGES = {"de": "German", "fr": "French"}
HEADER = ["set", "system", "terms", "marked", "simple", "forms", "BLEU", "chrF++", "lines/s"]


def alone(model: str, lines: list[Line], lang: str) -> list[Output]:
    plain = fairseq_rare.from_pretrained(
        model, source_lang="en", target_lang=lang, beam=4, restore_rare=False
    )
    return [(text, False) for text in plain.translate([line.source for line in lines])]


def codes(model: str, lines: list[Line], lang: str) -> list[Output]:
    """Each term, with any regular ending, becomes X1, X2, …, and then its first translation."""
    coded, keys = [], []
    for line in lines:
        terms = sorted(line.terms, key=len, reverse=True)
        text = line.source
        for number, term in enumerate(terms, 1):
            text = re.sub(rf"(?i)\b{re.escape(term)}(?:e?[sd]|ing)?(?!\w)", f"X{number}", text)
        coded.append(Line(text, "", {}))
        keys.append({f"X{number}": line.terms[term][0] for number, term in enumerate(terms, 1)})
    outputs = []
    for (text, _), key in zip(alone(model, coded, lang), keys, strict=True):
        pieces = re.split(r"(X\d+)", text)
        outputs.append(("".join(key.get(piece, piece) for piece in pieces), False))
    return outputs


def constrained(python: str, lines: list[Line], lang: str) -> list[Output]:
    prompt = f"translate English to {LANGUAGES[lang]}: "
    rows = "".join(json.dumps([prompt + k.source, list(k.terms.values())]) + "\n" for k in lines)
    script = str(Path(__file__).with_name("constrained.py"))
    printed = subprocess.check_output([python, script], input=rows, text=True)
    return [(text, False) for text in printed.splitlines()]


def ours(model: str, lines: list[Line], lang: str) -> list[Output]:
    translator = fairseq_rare.from_pretrained(model, source_lang="en", target_lang=lang, beam=4)
    return outputs_of(translator, lines)


def outputs_of(translator: fairseq_rare.Translator, lines: list[Line]) -> list[Output]:
    sources, glossaries = [line.source for line in lines], [line.terms for line in lines]
    outputs = []
    for each in translator.translate_with_records(sources, glossary=glossaries):
        is_marked = any(fault["kind"] == "term" for fault in each.record["faults"])
        outputs.append((each.text, is_marked))
    return outputs


def has_simply(target: str, text: str, lang: str) -> bool:
    """A measure that shares no code with the product: a substring, as written or lemmatised."""

    def lemmatised(words: str) -> str:
        return " ".join(simplemma.lemmatize(w, lang) for w in re.findall(r"\w+", words)).lower()

    return target.lower() in text.lower() or lemmatised(target) in lemmatised(text)


def forms_of(target: str, text: str, lang: str) -> set[str]:
    """The term's spellings where it ends a word, and so can be inflected."""
    places = morphology_of(lang).find(target, text)
    ending = (at for at in places if not re.match(r"-?\w", text[at.stop :]))
    return {text[at.start : at.stop].lower() for at in ending}


def measure(lines: list[Line], outputs: list[Output], lang: str) -> list[str]:
    """Each term that the set lists counts once, whether or not we find it in the source."""
    counts: Counter[str] = Counter()
    for line, (text, is_marked) in zip(lines, outputs, strict=True):
        counts["marked"] += is_marked
        for targets in line.terms.values():
            counts["all"] += 1
            counts["terms"] += any(morphology_of(lang).find(each, text) for each in targets)
            counts["simple"] += any(has_simply(each, text, lang) for each in targets)
            wanted = forms_of(targets[0], line.reference, lang) - {targets[0].lower()}
            if wanted and len(targets) == 1:
                counts["inflected"] += 1
                counts["forms"] += bool(wanted & forms_of(targets[0], text, lang))
    texts, references = [text for text, _ in outputs], [[line.reference for line in lines]]
    return [
        f"{counts['terms']}/{counts['all']} = {counts['terms'] / counts['all']:.1%}",
        str(counts["marked"]),
        f"{counts['simple'] / counts['all']:.1%}",
        f"{counts['forms']}/{counts['inflected']}",
        f"{sacrebleu.corpus_bleu(texts, references).score:.2f}",
        f"{sacrebleu.corpus_chrf(texts, references, word_order=2).score:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="t5-small, or its CTranslate2 folder")
    parser.add_argument("work", type=Path, help="for the translations; those found there are kept")
    for name in SETS:
        parser.add_argument(f"--{name}", type=Path, metavar="FOLDER")
    parser.add_argument("--half", choices=["tuning", "test"], default="tuning")
    parser.add_argument("--constrained", metavar="PYTHON", help="one that has transformers 4")
    args = parser.parse_args()
    systems: dict[str, Callable[[list[Line], str], list[Output]]] = {
        "reference": lambda lines, lang: [(line.reference, False) for line in lines],
        **{each.__name__: partial(each, args.model) for each in (alone, codes, ours)},
        **({"constrained": partial(constrained, args.constrained)} if args.constrained else {}),
    }
    args.work.mkdir(parents=True, exist_ok=True)
    rows = [HEADER]
    for name, (read, lang) in SETS.items():
        folder = getattr(args, name)
        if folder is None:
            continue
        first_line = 1 if args.half == "test" else 0
        lines = read(folder)[first_line::2]
        for system, translate in systems.items():
            path = args.work / f"{name}.{args.half}.{system}.json"
            if not path.exists():
                start = time.process_time()
                outputs = translate(lines, lang)
                path.write_text(json.dumps([outputs, time.process_time() - start]))
            outputs, seconds = json.loads(path.read_text())
            is_timed = system not in ("reference", "constrained")
            speed = f"{len(lines) / seconds:.1f}" if is_timed else ""
            rows.append([name, system, *measure(lines, outputs, lang), speed])
    print(format_table(rows))


if __name__ == "__main__":
    main()
