"""A glossary beside fairseq's constrained beam search, on a subword model with a prepared folder.

    python benchmarks/speed/constraints.py DIR CKPT

The glossary is drawn from the test set's references, as is usual. An entry is a source word, not
one of the commonest, with the whole phrase that it stands for most often in the training text. It
is kept only if the references have that phrase wherever the source has the word.
"""

import argparse
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

os.environ.setdefault("OMP_NUM_THREADS", "1")

import torch
from fairseq.token_generation_constraints import pack_constraints
from measuring import in_parts, print_rows, ratio

from fairseq_rare._cli.arguments import format_table
from fairseq_rare._evaluation.checking import TokenisedCheck
from fairseq_rare._evaluation.scores import bleu
from fairseq_rare._fairseq.padding import pad
from fairseq_rare._pipeline.translation import Input
from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.preparation.lexicon import count_lexicon
from fairseq_rare._rare.resources.corpus import Bitext, ragged_of
from fairseq_rare._rare.subwords import group
from fairseq_rare._terms.glossary import Entry, Glossary
from fairseq_rare._text.kinds import Kind, kind_of
from fairseq_rare.tasks._loading import load

COMMONEST = 200
BATCH = 64
SEARCH = "--beam 5 --max-len-a 3 --max-len-b 10 --restore-rare".split()

Translate = Callable[[Sequence[list[str]]], list[list[str]]]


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


def draw(folder: Folder, bitext: Bitext) -> Glossary:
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
            return glossary
        terms = {key: term for key, term in terms.items() if key not in wrong}


def stock(data: str, checkpoint: str, glossary: Glossary | None) -> Translate:
    """fairseq's generator, called directly, with the glossary's terms as its constraints."""
    cfg, task, models = load(data, checkpoint, SEARCH)
    cfg.generation.constraints = "ordered" if glossary else None
    generator, (source, target) = task.build_generator(models, cfg.generation), task.setup.encoders
    device = next(models[0].parameters()).device

    def constraints(words: list[str]) -> list[torch.Tensor]:
        terms = glossary.find(" ".join(words))
        return [torch.tensor(target.encode(term.target.split())[0]) for term in terms]

    def translate(sentences: Sequence[list[str]]) -> list[list[str]]:
        ids = ragged_of(source.encode(words)[0] for words in sentences)
        tokens, lengths = pad(ids, cfg.task.left_pad_source), torch.tensor(ids.lengths + 1)
        inputs = {"src_tokens": tokens.to(device), "src_lengths": lengths.to(device)}
        wanted = pack_constraints(list(map(constraints, sentences))) if glossary else None
        beams = generator.generate(models, {"net_input": inputs}, constraints=wanted)
        pieces = (task.tgt_dict.string(beam[0]["tokens"]).split() for beam in beams)
        return [group(tokens, target.scheme)[0] for tokens in pieces]

    return translate


def ours(data: str, checkpoint: str, glossary: Glossary) -> Translate:
    cfg, task, models = load(data, checkpoint, [*SEARCH, "--rare-method", "zero"])
    search = task.search(task.build_generator(models, cfg.generation), models)
    pipeline = task.translating.pipeline(search, BATCH)

    def translate(sentences: Sequence[list[str]]) -> list[list[str]]:
        results = pipeline.translate([Input(" ".join(words), glossary) for words in sentences])
        return [result.text.split() for result in results]

    return translate


def main(data: str, checkpoint: str) -> None:
    logging.disable(logging.INFO)
    folder = Folder.open(Path(data))
    bitext, styles = folder.bitext("test"), (folder.manifest.source, folder.manifest.target)
    glossary, pairs = draw(folder, bitext), sorted(bitext, key=lambda pair: -len(pair.source))
    sources, references = [pair.source for pair in pairs], [pair.target for pair in pairs]
    batches = [sources[start : start + BATCH] for start in range(0, len(sources), BATCH)]
    systems = {
        "no glossary": stock(data, checkpoint, None),
        "`--constraints`": stock(data, checkpoint, glossary),
        "`--rare-glossary`": ours(data, checkpoint, glossary),
    }
    outputs: dict[str, dict[int, Any]] = {name: {} for name in systems}
    for translate in systems.values():
        translate(list(folder.text("valid", "source"))[:BATCH])
    jobs = [lambda k, n=name: outputs[n].update({k: systems[n](batches[k])}) for name in systems]
    _, constrained, own = seconds = in_parts(jobs, len(batches), 3)
    table = [["system", "BLEU", "terms, once each", "sentences/s"]]
    for (name, found), times in zip(outputs.items(), seconds, strict=True):
        lines = [words for k in sorted(found) for words in found[k]]
        kept = TokenisedCheck(sources, styles, glossary).check_system(lines).terms
        speed = len(lines) / sum(times)
        table.append(
            [name, f"{bleu(lines, references):.2f}", f"{kept.percent:.1f}%", f"{speed:.0f}"]
        )
    print(f"{len(glossary)} entries\n{format_table(table)}\n")
    print_rows(
        [ratio("speed with a glossary / constrained beam search in fairseq", constrained, own)]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DIR")
    parser.add_argument("checkpoint", metavar="CKPT")
    main(**vars(parser.parse_args()))
