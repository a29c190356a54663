"""A glossary beside fairseq's --constraints: glossary.py DIR CKPT SPLIT WORK [fairseq flags].

The glossary is drawn from the split's references, as is usual. An entry is a source word, not one
of the commonest, with the whole phrase that it stands for most often in the training text. It is
kept only if the references have that phrase wherever the source has the word.
"""

import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fairseq_rare._cli.arguments import format_table
from fairseq_rare._evaluation.scores import bleu, terms_kept
from fairseq_rare._experiment.commands import PLUGIN
from fairseq_rare._folder.folder import Folder
from fairseq_rare._formats.atomic import write_lines
from fairseq_rare._formats.outputs import read_translations
from fairseq_rare._preparation.lexicon import count_lexicon
from fairseq_rare._resources.corpus import Bitext
from fairseq_rare._text.glossary import Entry, Glossary
from fairseq_rare._text.kinds import Kind, kind_of

COMMONEST = 200
SEARCH = "--beam 5 --max-len-a 3 --max-len-b 10 --buffer-size 2000 --batch-size 64".split()


def candidates(folder: Folder, bitext: Bitext) -> Iterator[tuple[str, str]]:
    lexicon = folder.resources().lexicon
    common = [sorted(table.counts)[-COMMONEST] for table in (lexicon.forward, lexicon.backward)]
    train = folder.bitext("train")
    phrases = count_lexicon(train, train.source.counts < common[0]).phrases
    for pair in bitext:
        for word in pair.source:
            target = phrases.best(word)
            if not target or kind_of(word, folder.manifest.source.script) is not Kind.WORD:
                continue
            specific = min(map(lexicon.backward.count, target.split())) < common[1]
            if len(word) > 1 and specific and f" {target} " in f" {' '.join(pair.target)} ":
                yield word, target


def draw(folder: Folder, bitext: Bitext) -> dict[str, str]:
    terms = {
        source.replace(" ", ""): (source, target) for source, target in candidates(folder, bitext)
    }
    while True:
        entries = [Entry(a, (b,), n) for n, (a, b) in enumerate(terms.values())]
        glossary = Glossary(entries, "drawn", folder.langs[0])
        wrong = set()
        for pair in bitext:
            found = glossary.find(" ".join(pair.source))
            reference = f" {'  '.join(pair.target)} "
            for (source, target), count in Counter(
                (term.lemma or term.text, term.target) for term in found
            ).items():
                if reference.count(f" {target.replace(' ', '  ')} ") != count:
                    wrong.add(source.replace(" ", ""))
        if wrong.isdisjoint(terms):
            return dict(terms.values())
        terms = {key: term for key, term in terms.items() if key not in wrong}


def main(data: str, checkpoint: str, split: str, work: str, *flags: str) -> None:
    folder = Folder.open(Path(data))
    bitext, styles = folder.bitext(split), (folder.manifest.source, folder.manifest.target)
    sources, references = list(bitext.source), list(bitext.target)
    path = Path(work, "glossary.tsv")
    write_lines(path, map("\t".join, draw(folder, bitext).items()))
    glossary = folder.glossary(path)
    plain = [" ".join(words) for words in sources]
    constrained = ["\t".join([line, *(t.target for t in glossary.find(line))]) for line in plain]
    stock = [*PLUGIN[:2], "--task", "translation"]
    systems = {
        "stock fairseq": (stock, plain),
        "--constraints": ([*stock, "--constraints"], constrained),
        "--restore-rare": ([*PLUGIN, "--restore-rare"], plain),
        "--rare-glossary": ([*PLUGIN, "--restore-rare", "--rare-glossary", str(path)], plain),
    }
    rows = [["system", "BLEU", "terms, once each", "inserted", "sentences/s"]]
    for name, (options, lines) in systems.items():
        command = [sys.executable, "-m", "fairseq_cli.interactive", data, "--path", checkpoint]
        printed = subprocess.run(
            [*command, *SEARCH, *options, *flags],
            input="\n".join(lines),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=True,
        ).stdout
        log = Path(work, f"{name.strip('-')}.log")
        log.write_text(printed)
        outputs = [line.split() for line in read_translations(log, len(lines), split)]
        kept = terms_kept(sources, outputs, glossary, styles)
        seconds = float(re.findall(r"translation time: ([\d.]+)", printed)[-1])
        rows.append(
            [
                name,
                f"{bleu(outputs, references):.2f}",
                f"{kept.found}/{kept.of} = {kept.percent:.1f}%",
                str(printed.count("was put in by force")),
                f"{len(lines) / seconds:.1f}",
            ]
        )
    print(f"{len(glossary)} entries\n{format_table(rows)}")

    write_lines(
        path.with_name("large.csv"), (f"term {n} 术语,translation {n}" for n in range(100_000))
    )
    start = time.perf_counter()
    folder.glossary(path.with_name("large.csv"))
    print(f"100,000 entries load in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
